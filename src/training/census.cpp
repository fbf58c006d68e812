#include "training/census.h"

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

/// Its range leaves out the farthest of many values, which would squeeze the rest into one bar.
Histogram histogramOf(std::span<const float> all) {
    constexpr std::size_t most = 8000;
    std::vector<float> values;
    // An odd stride meets every neuron of a layer whose width is a power of two.
    for (std::size_t i = 0; i < all.size(); i += all.size() / most | 1U) {
        values.push_back(std::isfinite(all[i]) ? all[i] : 0);
    }
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    Histogram histogram{ranked(values.size() / 200), ranked(values.size() - 1 - values.size() / 200)};
    const double span = double{histogram.high} - histogram.low;
    for (const double value : values) {
        const double bar = span > 0 ? (value - histogram.low) / span * Histogram::bars : 0;
        histogram.shares.at(static_cast<std::size_t>(std::clamp(bar, 0.0, Histogram::bars - 1.0))) +=
            1 / static_cast<float>(values.size());
    }
    return histogram;
}

void countIdle(LayerCensus& census, const Layer& layer, const std::vector<float>& outputs) {
    const bool isRectified = layer.kind != LayerKind::Radial && rectifies(layer.activation);
    const bool squeezes = layer.has("activation") && layer.activation <= Activation::Tanh;
    for (unsigned unit = 0; unit < census.units; ++unit) {
        std::size_t answers = 0;
        std::size_t flat = 0;
        for (std::size_t i = unit; i < outputs.size(); i += census.units) {
            const double output = outputs[i];
            answers +=
                (isRectified ? output : std::abs(output)) > (layer.kind == LayerKind::Radial ? 0.01 : 0) ? 1
                                                                                                         : 0;
            // There the slope is under a tenth of its greatest.
            flat +=
                squeezes && std::abs(layer.activation == Activation::Tanh ? output : 2 * output - 1) > 0.95
                    ? 1
                    : 0;
        }
        census.dead += answers == 0 ? 1 : 0;
        census.saturated += answers > 0 && flat * 10 >= outputs.size() / census.units * 9 && flat > 0 ? 1 : 0;
    }
}

} // namespace

DeviceSamples affordableSamples(const Run& run, std::size_t most, bool fetchesAllLayers) {
    const DeviceSamples all = run.validationPart() && run.validationPart()->count() >=
                                                          std::min<std::size_t>(run.trainingPart().count(),
                                                                                fetchesAllLayers ? most : 1)
                                  ? *run.validationPart()
                                  : run.trainingPart();
    std::uint64_t values = 1;
    for (const Node& node : run.model().nodes()) {
        values += fetchesAllLayers ? node.out.count() : 0;
    }
    const std::uint64_t affordable =
        std::min(maxFetched / values, maxLookWork / run.model().network().multiplyAdds());
    return all.part(spreadOf(all.rows(), std::clamp<std::size_t>(affordable, 16, most)));
}

Census takeCensus(const Run& run, const StepTrace& trace) {
    constexpr std::size_t mostLayers = 40;
    const auto outputs = run.model().activations(affordableSamples(run, 256, true));
    const auto& layers = trace.network.layers;
    Census census{run.step(), {}};
    for (const Node& node : trace.nodes) {
        if (!node.isProduct() || census.layers.size() == mostLayers ||
            (!census.layers.empty() && census.layers.back().layer == node.layer)) {
            continue;
        }
        const auto partOf = [&](const std::vector<float>& all) {
            return std::span(all).subspan(node.firstWeight, std::size_t{node.fanIn()} * node.out.channels);
        };
        // A norm that follows holds the layer's activation.
        const bool isOutput = node.layer + 1 == layers.size();
        const auto& activations =
            outputs[node.layer +
                    (!isOutput && layers[node.layer + 1].kind == LayerKind::Norm && node.decays() ? 1 : 0)];
        double squares = 0;
        for (const double value : partOf(trace.gradient)) {
            squares += value * value;
        }
        census.layers.push_back({node.layer, histogramOf(partOf(trace.before.weights)),
                                 histogramOf(activations), histogramOf(partOf(trace.gradient)),
                                 std::sqrt(squares / static_cast<double>(partOf(trace.gradient).size())),
                                 node.out.channels});
        if (!isOutput) {
            countIdle(census.layers.back(), layers[node.layer], activations);
        }
    }
    return census;
}

} // namespace epochscope
