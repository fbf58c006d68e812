#include "common/data_painting.h"
#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "inside/inside_cards.h"

namespace epochscope::ui {
namespace {

class WeightsCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(WeightsCard)

public:
    explicit WeightsCard(studio::Studio& studio) : ViewCard(studio, View::Weights) {
        m_canvas->setToolTip(plainTip(tr("A row for each input and a column for each neuron. Blue is "
                                         "positive and orange negative, at full "
                                         "strength from the number below. A layer that sees an image shows "
                                         "each neuron's weights as one.")));
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().weights; }

    void paint(QPainter& painter, const QRectF& area) override {
        const double line = painter.fontMetrics().height();
        const auto& all = *insights().weights;
        // A deep network shows its two ends.
        const std::size_t shown =
            std::clamp<std::size_t>(static_cast<std::size_t>(area.width() / (4.2 * line)), 1, all.size());
        const auto first =
            static_cast<double>(all.front().images.empty() ? 1 : std::max<std::size_t>(shown - 1, 1));
        const double unit = (area.width() + space::normal) / (static_cast<double>(shown - 1) + first);
        QRectF column = area;
        for (std::size_t i = 0; i < shown; ++i) {
            column.setWidth((i == 0 ? first : 1) * unit - space::normal);
            paintLayer(painter, column, all[i < (shown + 1) / 2 ? i : all.size() - shown + i]);
            column.moveLeft(column.right() + space::normal);
        }
    }

    void paintLayer(QPainter& painter, QRectF area, const studio::WeightMap& map) const {
        const double line = painter.fontMetrics().height();
        paintLabel(painter, takeTop(area, line), Qt::AlignHCenter, nameOfLayer(map.layer), theme().text);
        paintLabel(painter, takeTop(area, line), Qt::AlignHCenter,
                   tr("%1 × %2").arg(map.inputs).arg(map.units), theme().muted);
        takeTop(area, space::tight);
        if (!map.images.empty()) {
            paintMaps(painter, area, map.images);
            return;
        }
        const double scale = scaleOf(map.matrix);
        // Cells stay square while they can, but a long thin matrix is not left as a thread.
        const double cell = std::min({area.width() / map.matrix.columns, 2.2 * line});
        const QSizeF size(cell * map.matrix.columns, std::min(std::max(cell, 2.0) * map.matrix.rows,
                                                              area.height() - line - space::tight));
        const QRectF box(QPointF(area.center().x() - size.width() / 2,
                                 area.center().y() - (size.height() + line + space::tight) / 2),
                         size);
        paintCells(painter, box, signedImage(map.matrix, scale));
        paintLabel(painter, {area.left(), box.bottom() + space::tight, area.width(), line}, Qt::AlignHCenter,
                   "±" + valueText(scale < 1e-9 ? 0 : scale, 2), theme().muted);
    }
};

} // namespace

Card* weightsCard(studio::Studio& studio) {
    return new WeightsCard(studio);
}

} // namespace epochscope::ui
