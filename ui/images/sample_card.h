#pragma once

#include "common/view_card.h"
#include "predict/answer_view.h"

#include <QImage>

namespace epochscope::ui {

/// A sample to draw on, the pixels that mattered to the network's answer, and that answer.
class SampleCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(SampleCard)

public:
    explicit SampleCard(studio::Studio& studio);

    /// A row of the data set.
    void choose(std::uint32_t row);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().image; }
    void paint(QPainter& painter, const QRectF& area) override;
    [[nodiscard]] std::vector<QRectF> pictures() const;
    [[nodiscard]] const Rows& choices() const;
    void move(int places);
    void wipe();
    void stroke(QPointF from, QPointF to, bool erases);
    void publish();
    void showAnswer();

    Samples m_image; ///< One row of floats.
    float m_ground = 0;
    float m_ink = 1;
    std::optional<std::uint32_t> m_row; ///< Unless it has been drawn on.
    std::size_t m_place = 0;
    QPointF m_pen;
    AnswerView* m_answer = new AnswerView;
};

Card* featureMapsCard(studio::Studio& studio);
/// A click on a mistake shows it in `sample`.
Card* mistakesCard(studio::Studio& studio, SampleCard& sample);

} // namespace epochscope::ui
