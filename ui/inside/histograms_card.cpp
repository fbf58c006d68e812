#include "common/number_text.h"
#include "common/theme.h"
#include "common/view_card.h"
#include "inside/inside_cards.h"

namespace epochscope::ui {
namespace {

/// Histograms one behind the other, the latest in front.
class HistogramsCard : public ViewCard {
    Q_DECLARE_TR_FUNCTIONS(HistogramsCard)

public:
    explicit HistogramsCard(studio::Studio& studio) : ViewCard(studio, View::Histograms) {
        m_canvas->setToolTip(
            plainTip(tr("Each ridge shows how the values were spread at one moment: the first at the back, "
                        "and now in front. "
                        "Gradients that huddle at 0 mean that the layer has stopped learning.")));
        addLayerChoice([](const Layer& layer, Shape) { return layer.has("units"); }, false,
                       [this](std::size_t layer) {
                           m_layer = layer;
                           m_canvas->update();
                       });
    }

private:
    using Moments = std::vector<const LayerCensus*>;

    [[nodiscard]] std::shared_ptr<const void> subject() const override { return insights().censuses; }

    void paint(QPainter& painter, const QRectF& whole) override {
        const auto& censuses = *insights().censuses;
        const std::size_t count = std::min<std::size_t>(censuses.size(), 10);
        Moments moments;
        for (std::size_t i = 0; i < count; ++i) {
            const auto& layers = censuses[count == 1 ? 0 : i * (censuses.size() - 1) / (count - 1)].layers;
            if (const auto found = std::ranges::find(layers, m_layer, &LayerCensus::layer);
                found != layers.end()) {
                moments.push_back(&*found);
            }
        }
        if (moments.empty()) {
            paintRemark(painter, whole,
                        tr("Only the first %1 layers are counted.").arg(censuses.back().layers.size()));
            return;
        }
        const double line = painter.fontMetrics().height();
        const auto epochAt = [&](const Census& census) {
            return valueText(static_cast<double>(census.step) /
                             static_cast<double>(m_studio.snapshot().stepsInEpoch));
        };
        paintLabel(painter, {whole.left(), whole.bottom() - line, whole.width(), line}, Qt::AlignLeft,
                   count == 1
                       ? tr("At epoch %1. More ridges appear as it trains.").arg(epochAt(censuses.back()))
                       : tr("From epoch %1 at the back to epoch %2 in front.")
                             .arg(epochAt(censuses.front()), epochAt(censuses.back())),
                   theme().muted);
        QRectF area(whole.topLeft(),
                    QSizeF((whole.width() - 2 * space::wide) / 3, whole.height() - line - space::tight));
        for (const auto& [title, part] : {std::pair(tr("Weights"), &LayerCensus::weights),
                                          std::pair(tr("Activations"), &LayerCensus::activations),
                                          std::pair(tr("Gradients"), &LayerCensus::gradients)}) {
            paintLabel(painter, {area.topLeft(), QSizeF(area.width(), line)}, Qt::AlignHCenter, title,
                       theme().text);
            paintRidges(painter, area.adjusted(0, line + space::tight, 0, -line - 2), moments, part);
            area.moveLeft(area.right() + space::wide);
        }
    }

    static void paintRidges(QPainter& painter, const QRectF& area, const Moments& moments,
                            Histogram LayerCensus::* part) {
        double low = 0;
        double high = 0;
        for (const auto* moment : moments) {
            low = std::min<double>(low, (moment->*part).low);
            high = std::max<double>(high, (moment->*part).high);
        }
        const double span = high > low ? high - low : 1;
        const double tall = area.height() * (moments.size() == 1 ? 0.9 : 0.42);
        for (std::size_t i = 0; i < moments.size(); ++i) {
            const double nearness =
                moments.size() == 1 ? 1 : static_cast<double>(i) / static_cast<double>(moments.size() - 1);
            const double ground = std::lerp(area.top() + tall, area.bottom(), nearness);
            const auto bars = rebinned(moments[i]->*part, low, span);
            QPolygonF ridge{{area.left(), ground}};
            for (std::size_t bar = 0; bar < bars.size(); ++bar) {
                ridge << QPointF(area.left() + area.width() * (static_cast<double>(bar) + 0.5) /
                                                   static_cast<double>(bars.size()),
                                 ground - tall * bars[bar]);
            }
            ridge << QPointF(area.right(), ground);
            painter.setPen(QPen(mix(theme().card, theme().accent, 0.4 + 0.6 * nearness), 1));
            painter.setBrush(
                mix(theme().card, theme().accent, i + 1 == moments.size() ? 0.55 : 0.06 + 0.2 * nearness));
            painter.drawPolygon(ridge);
        }
        const QRectF below(area.left(), area.bottom() + 2, area.width(), painter.fontMetrics().height());
        paintLabel(painter, below, Qt::AlignLeft, valueText(low, 2), theme().muted);
        paintLabel(painter, below, Qt::AlignRight, valueText(high, 2), theme().muted);
    }

    /// On the range that all moments share, with the tallest bar at 1.
    static std::vector<double> rebinned(const Histogram& histogram, double low, double span) {
        constexpr int last = 23;
        std::vector<double> bars(last + 1);
        for (std::size_t i = 0; i < histogram.shares.size(); ++i) {
            const double value = std::lerp(double{histogram.low}, double{histogram.high},
                                           (static_cast<double>(i) + 0.5) / Histogram::bars);
            const double place = std::clamp((value - low) / span, 0.0, 1.0) * last;
            const int before = std::min(static_cast<int>(place), last - 1);
            bars[before] += histogram.shares.at(i) * (before + 1 - place);
            bars[before + 1] += histogram.shares.at(i) * (place - before);
        }
        const double tallest = std::ranges::max(bars);
        std::ranges::transform(bars, bars.begin(), [&](double bar) { return bar / tallest; });
        return bars;
    }

    std::size_t m_layer = 0;
};

} // namespace

Card* histogramsCard(studio::Studio& studio) {
    return new HistogramsCard(studio);
}

} // namespace epochscope::ui
