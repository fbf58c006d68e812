#include "common/theme.h"
#include "lab/lab_parts.h"
#include "lab/part_view.h"
#include "lab/source_editor.h"

#include <QFile>
#include <QStackedWidget>

namespace epochscope::ui {
namespace {

/// A box has a "label", a "tone", and the boxes that it "holds", across or "down". Each of those stands
/// so many "times" and has a "size" against its neighbours.
void paintBox(QPainter& painter, QRectF area, const Json& box) {
    if (box.contains("tone")) {
        const QColor tone = box["tone"].is_null() ? theme().muted : theme().classColor(box["tone"]);
        painter.setPen(withAlpha(tone, 0.8));
        painter.setBrush(mix(theme().card, tone, box.contains("holds") ? 0.08 : 0.24));
        painter.drawRoundedRect(area, space::normal, space::normal);
        const double margin = box.contains("holds") ? space::loose : 2;
        area.adjust(margin, margin / 2, -margin, box.contains("holds") ? -margin : -1);
    }
    const QString label = translated(box.value("label", "").c_str());
    painter.setPen(theme().text);
    painter.setFont(scaledFont(1, box.contains("holds") ? QFont::DemiBold : QFont::Normal));
    if (!box.contains("holds")) {
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, label);
        return;
    }
    if (!label.isEmpty()) {
        paintLabel(painter, takeTop(area, 1.6 * painter.fontMetrics().height()), Qt::AlignLeft, label,
                   theme().text);
    }
    std::vector<const Json*> inner;
    double sizes = 0;
    for (const Json& held : box["holds"]) {
        inner.insert(inner.end(), held.value("times", 1), &held);
        sizes += held.value("times", 1) * held.value("size", 1.0);
    }
    const bool isDown = box.value("down", false);
    const double room =
        (isDown ? area.height() : area.width()) - space::normal * static_cast<double>(inner.size() - 1);
    QPointF corner = area.topLeft();
    for (const Json* held : inner) {
        const double length = room * held->value("size", 1.0) / sizes;
        paintBox(painter, {corner, isDown ? QSizeF(area.width(), length) : QSizeF(length, area.height())},
                 *held);
        (isDown ? corner.ry() : corner.rx()) += length + space::normal;
    }
}

class GpuLesson : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(GpuLesson)

public:
    GpuLesson(studio::Studio& studio, studio::BackgroundJob& job) {
        QFile file(":/gpu-lesson.json");
        file.open(QFile::ReadOnly);
        m_steps = parseJson(file.readAll().toStdString());

        m_text->setWordWrap(true);
        m_text->setFont(scaledFont(1.12));
        m_text->setObjectName("gpuText");
        m_next->setObjectName("gpuNext");
        m_next->setProperty("primary", true);
        m_code->setPlainText(QString::fromStdString(lab::additionSource()));
        m_code->setReadOnly(true);
        m_code->setFixedHeight(m_code->fontMetrics().height() * 10);
        m_place->setAlignment(Qt::AlignCenter);
        auto* foot = new QHBoxLayout;
        foot->addWidget(m_back);
        foot->addWidget(m_place, 1);
        foot->addWidget(m_next);
        m_words->body().setSpacing(space::normal);
        m_words->body().addWidget(m_text);
        m_words->body().addWidget(m_code);
        m_words->body().addStretch(1);
        m_words->body().addLayout(foot);

        auto* diagram = new Card({});
        diagram->body().addWidget(new Canvas([this](QPainter& painter, const QRectF& area) {
            paintBox(painter, area.adjusted(1, 1, -1, -space::wide), step().value("diagram", Json::object()));
        }));
        m_beside->addWidget(diagram);
        m_beside->addWidget(new PartView(
            studio, job, "addition", tr("Adding two vectors"), tr("The kernel on the left, on each device."),
            [] { return [](const lab::Bench& bench, const Progress&) { return lab::addVectors(bench); }; }));
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->setSpacing(space::normal);
        row->addWidget(m_words, 2);
        row->addWidget(m_beside, 3);
        connect(m_back, &QPushButton::clicked, this, [this] { showStep(m_step - 1); });
        connect(m_next, &QPushButton::clicked, this, [this] { showStep(m_step + 1); });
        showStep(0);
    }

private:
    [[nodiscard]] const Json& step() const { return m_steps.at(m_step); }

    void showStep(std::size_t index) {
        m_step = index;
        const bool runs = !step().contains("diagram");
        m_words->setTitle(translated(step().value("title", "").c_str()));
        m_text->setText(translated(step().value("text", "").c_str()));
        m_code->setHidden(!runs);
        m_beside->setCurrentIndex(runs ? 1 : 0);
        m_beside->update();
        m_place->setText(tr("%1 of %2").arg(index + 1).arg(m_steps.size()));
        m_back->setEnabled(index > 0);
        m_next->setEnabled(index + 1 < m_steps.size());
        setStyleFlag(m_next, "primary", m_next->isEnabled());
    }

    Json m_steps;
    std::size_t m_step = 0;
    Card* m_words = new Card({});
    QLabel* m_text = plainLabel();
    QLabel* m_place = plainLabel({}, "muted");
    SourceEditor* m_code = new SourceEditor;
    QPushButton* m_back = new QPushButton(tr("Back"));
    QPushButton* m_next = new QPushButton(tr("Next"));
    QStackedWidget* m_beside = new QStackedWidget;
};

} // namespace

QWidget* gpuLesson(studio::Studio& studio, studio::BackgroundJob& job) {
    return new GpuLesson(studio, job);
}

} // namespace epochscope::ui
