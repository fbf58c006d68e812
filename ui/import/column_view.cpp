#include "import/column_view.h"

#include "common/theme.h"
#include "common/widgets.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace epochscope::ui {
namespace {

using studio::ColumnModel;

int plainRowHeight(const QFontMetrics& metrics) {
    return 2 * metrics.height() + space::normal;
}

class ColumnDelegate : public QStyledItemDelegate {
public:
    ColumnDelegate(const ColumnModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const ColumnFacts& facts = m_model.factsAt(index);
        const int field = index.column();
        const bool isTarget = facts.role == Role::Target;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->fillRect(option.rect, isTarget ? withAlpha(theme().accent, 0.08) : Qt::transparent);
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0),
                          withAlpha(theme().border, 0.6));
        QRect box = option.rect.adjusted(space::normal, 0, -space::normal, 0);
        if (field != ColumnModel::Remark) {
            box.setHeight(plainRowHeight(option.fontMetrics));
        }
        if (field == ColumnModel::Histogram) {
            paintBars(*painter, box.adjusted(0, space::normal, 0, -space::normal), facts);
        } else if (field == ColumnModel::Type || field == ColumnModel::Use ||
                   (field == ColumnModel::Missing && facts.sentinel)) {
            box = paintChoice(*painter, box.adjusted(-space::normal, 0, space::normal, 0));
        }
        const bool isQuiet = facts.role == Role::Ignored || field == ColumnModel::Values ||
                             (field == ColumnModel::Missing && facts.missing == 0);
        painter->setPen(isTarget && field == ColumnModel::Use ? theme().accent
                                                              : (isQuiet ? theme().muted : theme().text));
        painter->setFont(
            field == ColumnModel::Remark
                ? smallFont()
                : scaledFont(1, field == ColumnModel::Name || (isTarget && field == ColumnModel::Use)
                                    ? QFont::DemiBold
                                    : QFont::Normal));
        if (field == ColumnModel::Remark) {
            painter->drawText(box, Qt::AlignVCenter | Qt::TextWordWrap, index.data().toString());
        } else {
            painter->drawText(
                box, Qt::AlignVCenter | Qt::TextSingleLine,
                painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, box.width()));
        }
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(theme().accent);
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(QRectF(option.rect).adjusted(2.5, 4.5, -2.5, -4.5), 6, 6);
        }
        painter->restore();
    }

    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem&,
                   const QModelIndex& index) override {
        QToolTip::showText(event->globalPos(),
                           index.data().toString().isEmpty() ? QString() : plainTip(index.data().toString()),
                           view);
        return true;
    }

private:
    /// Looks like a combo box. Returns the room for its text.
    static QRect paintChoice(QPainter& painter, const QRect& cell) {
        const QRect field = cell.adjusted(2, space::tight, -2, -space::tight);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().field);
        painter.drawRoundedRect(field, 6, 6);
        icon("down", &Theme::muted).paint(&painter, {field.right() - 18, field.center().y() - 6, 14, 14});
        return field.adjusted(6, 0, -18, 0);
    }

    static void paintBars(QPainter& painter, const QRectF& area, const ColumnFacts& facts) {
        const QColor color = facts.role == Role::Ignored
                                 ? withAlpha(theme().muted, 0.4)
                                 : (facts.role == Role::Target ? theme().accent : theme().positive);
        const double pitch = area.width() / std::max(static_cast<double>(facts.histogram.size()), 6.0);
        double left = area.left();
        for (const double count : facts.histogram) {
            const double height =
                count == 0 ? 0 : std::max(area.height() * count / std::ranges::max(facts.histogram), 1.0);
            painter.fillRect(QRectF(left, area.bottom() - height, pitch - 1, height), color);
            left += pitch;
        }
    }

    const ColumnModel& m_model;
};

} // namespace

ColumnView::ColumnView(studio::Studio& studio) : m_studio(studio) {
    setObjectName("columns");
    setAccessibleName(tr("The table's columns"));
    setModel(m_model);
    setItemDelegate(new ColumnDelegate(*m_model, this));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionMode(NoSelection);
    setVerticalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    const int em = fontMetrics().height();
    verticalHeader()->setDefaultSectionSize(plainRowHeight(fontMetrics()));
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setStretchLastSection(true);
    int field = 0;
    for (const int ems : {11, 7, 8, 8, 13, 6}) {
        setColumnWidth(field++, ems * em);
    }
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, &ColumnView::fitRemarks);
    connect(this, &QTableView::clicked, this, &ColumnView::offerChoices);
    connect(&studio, &studio::Studio::datasetChanged, this, &ColumnView::followDataset);
    // Queued, so that the page has been laid out.
    connect(&studio, &studio::Studio::opened, this, &ColumnView::revealTarget, Qt::QueuedConnection);
}

void ColumnView::followDataset() {
    const QModelIndex current = currentIndex();
    m_model->setDataset(m_studio.dataset());
    setCurrentIndex(m_model->index(current.row(), current.column()));
    fitRemarks();
}

void ColumnView::revealTarget() {
    for (int row = 0; row < m_model->rowCount({}); ++row) {
        if (const QModelIndex index = m_model->index(row, 0); m_model->factsAt(index).role == Role::Target) {
            scrollTo(index);
            return;
        }
    }
}

void ColumnView::fitRemarks() {
    const QFontMetrics metrics(smallFont());
    const QRect room(0, 0, columnWidth(ColumnModel::Remark) - 2 * space::normal, 0);
    for (int row = 0; row < m_model->rowCount({}); ++row) {
        const QString remark = m_model->index(row, ColumnModel::Remark).data().toString();
        setRowHeight(row,
                     std::max(plainRowHeight(fontMetrics()),
                              metrics.boundingRect(room, Qt::TextWordWrap, remark).height() + space::normal));
    }
}

void ColumnView::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Space) && currentIndex().isValid()) {
        offerChoices(currentIndex());
    } else {
        QTableView::keyPressEvent(event);
    }
}

void ColumnView::offerChoices(const QModelIndex& index) {
    const auto options = m_model->optionsAt(index, m_studio.design().data);
    if (options.empty()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    for (const ColumnModel::Option& option : options) {
        QAction* action = menu->addAction(option.label, this, [this, source = option.source] {
            m_studio.changeData(tr("Change Column"), source);
        });
        action->setToolTip(plainTip(option.help));
        action->setIcon(option.isCurrent ? icon("done", &Theme::accent) : QIcon());
    }
    menu->popup(viewport()->mapToGlobal(visualRect(index).bottomLeft()));
}

} // namespace epochscope::ui
