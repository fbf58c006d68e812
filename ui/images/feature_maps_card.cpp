#include "common/theme.h"
#include "images/sample_card.h"

namespace epochscope::ui {
namespace {

class FeatureMapsCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(FeatureMapsCard)

public:
    explicit FeatureMapsCard(studio::Studio& studio) : ViewCard(studio, View::FeatureMaps) {
        m_canvas->setToolTip(plainTip(tr("A filter is a small patch of weights: blue where it wants light "
                                         "and orange where it wants dark. Its "
                                         "feature map shows where in the image it found that. A deeper "
                                         "filter is shown summed over its inputs.")));
        addLayerChoice(
            [](const Layer& layer, Shape in) {
                return in.isImage() && layer.kind != LayerKind::GlobalPool &&
                       layer.kind != LayerKind::Dropout;
            },
            false,
            [&studio](std::size_t layer) {
                studio.changeInterest([&](studio::Interest& interest) { interest.mappedLayer = layer; });
            });
    }

private:
    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().featureMaps; }

    void paint(QPainter& painter, const QRectF& whole) override {
        const studio::FeatureMaps& maps = *insights().featureMaps;
        if (maps.filters.empty() && maps.outputs.empty()) {
            paintRemark(painter, whole, tr("This layer has nothing that can be drawn as pictures."));
        }
        // Both sides get the same room, so that a filter and its map lie in the same place.
        const bool hasBoth = !maps.filters.empty() && !maps.outputs.empty();
        QRectF half(whole.topLeft(),
                    QSizeF(hasBoth ? (whole.width() - space::wide) / 2 : whole.width(), whole.height()));
        for (const auto& [title, shown] :
             {std::pair(hasBoth ? tr("Filters") : tr("Each neuron's weights"), &maps.filters),
              std::pair(tr("Feature maps"), &maps.outputs)}) {
            if (!shown->empty()) {
                QRectF area = half;
                paintLabel(painter, takeTop(area, painter.fontMetrics().height() + space::tight),
                           Qt::AlignHCenter, title, theme().muted);
                paintMaps(painter, area, *shown);
                half.moveLeft(half.right() + space::wide);
            }
        }
    }
};

} // namespace

Card* featureMapsCard(studio::Studio& studio) {
    return new FeatureMapsCard(studio);
}

} // namespace epochscope::ui
