#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "images/sample_card.h"

#include <QMouseEvent>

namespace epochscope::ui {
namespace {

class MistakesCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(MistakesCard)

public:
    MistakesCard(studio::Studio& studio, SampleCard& sample)
        : ViewCard(studio, View::Mistakes), m_sample(sample) {
        m_canvas->setObjectName("mistakePictures");
        m_canvas->setToolTip(plainTip(
            tr("The wrong answers that the network is surest of, each with the true class above its answer. "
               "Click one, or use the arrow keys, to look into it.")));
        m_canvas->setFocusPolicy(Qt::StrongFocus);
        m_canvas->installEventFilter(this);
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().mistakes; }

    [[nodiscard]] std::vector<QRectF> tiles() const {
        const double line = m_canvas->fontMetrics().height();
        const auto fitting =
            static_cast<std::size_t>(std::max(static_cast<int>(m_canvas->width() / (4.6 * line)), 1) *
                                     std::max(static_cast<int>(m_canvas->height() / (5.6 * line)), 1));
        // Wider than a picture, for the names below it.
        auto boxes = tilesIn(m_canvas->rect(), fitting, {4, 3}, 2 * line + 2);
        boxes.resize(subject() ? std::min(boxes.size(), insights().mistakes->size()) : 0);
        return boxes;
    }

    void paint(QPainter& painter, const QRectF& area) override {
        const Dataset& dataset = *m_studio.dataset();
        const double line = painter.fontMetrics().height();
        const auto boxes = tiles();
        if (boxes.empty()) {
            paintRemark(painter, area, tr("It makes no mistake on the samples that were tried."));
        }
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const Mistake& mistake = (*insights().mistakes)[i];
            const QImage image = sampleImage(*dataset.samples, dataset.encoding.imageShape, mistake.row);
            const QRectF picture = tilesIn(boxes[i], 1, image.size()).front();
            paintRounded(painter, picture, space::tight, image);
            const QRectF words(boxes[i].left(), boxes[i].bottom(), boxes[i].width(), line);
            paintLabel(painter, words, Qt::AlignHCenter,
                       className(m_studio.design().data, dataset.encoding, mistake.truth), theme().muted);
            paintLabel(painter, words.translated(0, line - 1), Qt::AlignHCenter,
                       className(m_studio.design().data, dataset.encoding, mistake.answer), theme().danger);
            if (m_chosen == mistake.row) {
                painter.setPen(QPen(theme().accent, 2));
                painter.setBrush(Qt::NoBrush);
                painter.drawRoundedRect(picture.adjusted(1, 1, -1, -1), space::tight, space::tight);
            }
        }
    }

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::MouseButtonPress) {
            const auto boxes = tiles();
            const QPointF place = static_cast<QMouseEvent*>(event)->position();
            choose(static_cast<std::size_t>(
                std::ranges::find_if(boxes, [&](const QRectF& box) { return box.contains(place); }) -
                boxes.begin()));
        } else if (event->type() == QEvent::KeyPress && subject()) {
            const int key = static_cast<QKeyEvent*>(event)->key();
            const auto& mistakes = *insights().mistakes;
            const auto now = std::ranges::find(mistakes, m_chosen, &Mistake::row);
            if (key == Qt::Key_Left || key == Qt::Key_Right) {
                choose(now == mistakes.end() ? 0
                                             : static_cast<std::size_t>(now - mistakes.begin() +
                                                                        (key == Qt::Key_Left ? -1 : 1)));
            }
        }
        return ViewCard::eventFilter(watched, event);
    }

    void choose(std::size_t index) {
        if (index < tiles().size()) {
            m_chosen = (*insights().mistakes)[index].row;
            m_sample.choose(*m_chosen);
            m_canvas->update();
        }
    }

    SampleCard& m_sample;
    std::optional<std::uint32_t> m_chosen;
};

} // namespace

Card* mistakesCard(studio::Studio& studio, SampleCard& sample) {
    return new MistakesCard(studio, sample);
}

} // namespace epochscope::ui
