#include "outcome/confusion_view.h"

#include "common/number_text.h"
#include "common/theme.h"
#include "common/widgets.h"
#include "outcome/samples_dialog.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>
#include <numeric>

namespace epochscope::ui {

ConfusionView::ConfusionView(studio::Studio& studio, const Source& source)
    : OutcomeView(studio), m_studio(studio) {
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    const auto follow = [this, source] {
        const auto latest = m_studio.dataset().get() == &dataset() ? source(m_studio.snapshot()) : nullptr;
        if (std::exchange(m_confusion, latest) != latest) {
            update();
        }
    };
    connect(&studio, &studio::Studio::runChanged, this, follow);
    follow();
}

std::optional<QPoint> ConfusionView::cellAt(QPoint position) const {
    const auto indexAt = [&](double offset, double size) {
        return std::min(static_cast<int>(offset / size), static_cast<int>(classes()) - 1);
    };
    return m_confusion && m_grid.contains(position)
               ? std::optional(QPoint(indexAt(position.x() - m_grid.left(), m_cell.width()),
                                      indexAt(position.y() - m_grid.top(), m_cell.height())))
               : std::nullopt;
}

void ConfusionView::openCell() {
    std::vector<Mistake> samples;
    std::ranges::copy_if(m_confusion->answers, std::back_inserter(samples), [&](const Mistake& sample) {
        return QPoint(static_cast<int>(sample.answer), static_cast<int>(sample.truth)) == m_chosen;
    });
    if (!samples.empty()) {
        showSamples(m_studio, std::move(samples), window());
    }
}

void ConfusionView::mousePressEvent(QMouseEvent* event) {
    if (const auto cell = cellAt(event->pos())) {
        m_chosen = *cell;
        openCell();
    }
}

void ConfusionView::keyPressEvent(QKeyEvent* event) {
    static const QMap<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto count = static_cast<int>(classes());
    if (const QPoint next = m_chosen + moves.value(event->key());
        next != m_chosen && QRect(0, 0, count, count).contains(next)) {
        m_chosen = next;
        update();
    } else if (m_confusion && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space)) {
        openCell();
    } else {
        event->ignore();
    }
}

void ConfusionView::layOut() {
    const int line = fontMetrics().height();
    const auto count = static_cast<double>(classes());
    m_nameWidth = 0;
    for (std::size_t label = 0; label < classes(); ++label) {
        m_nameWidth = std::max(m_nameWidth, fontMetrics().horizontalAdvance(nameOfClass(label)) + 1);
    }
    m_nameWidth = std::min(m_nameWidth, width() / 4);
    const double left = line + m_nameWidth + space::normal;
    m_namesAreSlanted = m_nameWidth > (width() - left) / count;
    const double below = line + space::tight + (m_namesAreSlanted ? 0.7 * (m_nameWidth + line) : line);
    const double cellWidth = std::max(std::min((width() - left) / count, 96.0), 1.0);
    m_cell = {cellWidth, std::max(std::min((height() - below) / count, cellWidth), 1.0)};
    m_grid = {QPointF(left + (width() - left - cellWidth * count) / 2,
                      (height() - below - m_cell.height() * count) / 2),
              m_cell * count};
}

double ConfusionView::share(std::size_t truth, std::size_t answer) const {
    const auto row = std::span(m_confusion->counts).subspan(truth * classes(), classes());
    return row[answer] == 0 ? 0 : row[answer] / std::accumulate(row.begin(), row.end(), 0.0);
}

void ConfusionView::paint(QPainter& painter, const studio::Pictures&) {
    layOut();
    paintNames(painter);
    paintCells(painter, m_confusion ? m_confusion->counts : std::vector<std::uint32_t>());
    if (hasFocus()) {
        painter.setPen(QPen(theme().text, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(
            QRectF(m_grid.topLeft() + QPointF(m_chosen.x() * m_cell.width(), m_chosen.y() * m_cell.height()),
                   m_cell));
    }
}

void ConfusionView::paintNames(QPainter& painter) const {
    const double line = fontMetrics().height();
    // Where names would overlap, only some are written. The tooltip has them all.
    const auto every = static_cast<std::size_t>(std::ceil(0.75 * line / m_cell.height()));
    painter.setPen(theme().text);
    for (std::size_t label = 0; label < classes(); label += every) {
        const QString name = fontMetrics().elidedText(nameOfClass(label), Qt::ElideMiddle, m_nameWidth);
        const double middle = static_cast<double>(label) + 0.5;
        const QRectF before(-m_nameWidth, -line / 2, m_nameWidth, line);
        painter.drawText(
            before.translated(m_grid.left() - space::tight, m_grid.top() + middle * m_cell.height()),
            Qt::AlignRight | Qt::AlignVCenter, name);
        painter.save();
        painter.translate(m_grid.left() + middle * m_cell.width(), m_grid.bottom() + space::tight);
        if (m_namesAreSlanted) {
            painter.translate(2, 2);
            painter.rotate(-45);
            painter.drawText(before, Qt::AlignRight | Qt::AlignVCenter, name);
        } else {
            painter.drawText(QRectF(-m_cell.width(), -2, 2 * m_cell.width(), line), Qt::AlignCenter, name);
        }
        painter.restore();
    }
    painter.setPen(theme().muted);
    painter.drawText(QRectF(m_grid.left(), height() - m_grid.top() - line, m_grid.width(), line),
                     Qt::AlignCenter, tr("predicted"));
    painter.save();
    painter.translate(m_grid.left() - m_nameWidth - space::normal - line, m_grid.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, m_grid.height(), line), Qt::AlignCenter, tr("actual"));
    painter.restore();
}

void ConfusionView::paintCells(QPainter& painter, const std::vector<std::uint32_t>& counts) const {
    const QFont font = classes() <= 5 ? scaledFont(1) : scaledFont(0.8);
    const QFontMetrics metrics(font);
    const bool showsCounts =
        !counts.empty() && metrics.ascent() < m_cell.height() &&
        metrics.horizontalAdvance(QString::number(std::ranges::max(counts))) < m_cell.width();
    const double gap = m_cell.height() > 12 ? 0.75 : 0;
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing, gap > 0);
    for (std::size_t cell = 0; cell < classes() * classes(); ++cell) {
        const std::size_t truth = cell / classes();
        const std::size_t answer = cell % classes();
        const QRectF box(m_grid.topLeft() + QPointF(static_cast<double>(answer) * m_cell.width(),
                                                    static_cast<double>(truth) * m_cell.height()),
                         m_cell);
        // Mistakes are rarer than right answers, and are drawn stronger so that they show.
        const double strength =
            counts.empty() ? 0 : (truth == answer ? share(truth, answer) : std::sqrt(share(truth, answer)));
        painter.setPen(Qt::NoPen);
        painter.setBrush(mix(theme().field, truth == answer ? theme().positive : theme().negative, strength));
        painter.drawRoundedRect(box.adjusted(gap, gap, -gap, -gap), 4 * gap, 4 * gap);
        if (showsCounts && counts[cell] > 0) {
            painter.setPen(strength > 0.65 && (truth == answer || theme().isDark) ? theme().card
                                                                                  : theme().text);
            painter.drawText(box, Qt::AlignCenter, QString::number(counts[cell]));
        }
    }
}

bool ConfusionView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return OutcomeView::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip = tr(
        "Each row is one true class, spread over the answers that the network gave. The diagonal is right.");
    if (const auto cell = cellAt(help->pos())) {
        const auto truth = static_cast<std::size_t>(cell->y());
        const auto answer = static_cast<std::size_t>(cell->x());
        tip = tr("Actual: %1\nPredicted: %2\n%3 samples, %4 of this row\nClick to see them.")
                  .arg(nameOfClass(truth), nameOfClass(answer),
                       countText(m_confusion->counts[truth * classes() + answer]),
                       percentText(100 * share(truth, answer)));
    }
    QToolTip::showText(help->globalPos(), plainTip(tip), this);
    return true;
}

} // namespace epochscope::ui
