#include "studio/insight/looks.h"

#include <algorithm>

namespace epochscope::studio {

std::vector<Map> filtersOf(const Model& model, const Node& node) {
    constexpr unsigned mostFilters = 64;
    if (!node.isProduct() || !node.in.isImage() || node.weightCount() > maxFetched) {
        return {};
    }
    const auto weights =
        model.nodeWeights(static_cast<std::size_t>(&node - model.nodes().data()), node.fanIn());
    const unsigned units = node.out.channels;
    // Red, green and blue stay apart. Any other channels are added up.
    const unsigned channels = node.input == 0 && node.in.channels == 3 ? 3 : 1;
    std::vector<Map> filters;
    for (unsigned unit = 0; unit < std::min(units, mostFilters); ++unit) {
        Map& filter = filters.emplace_back(Map{node.seesAll() ? node.in.width : node.window.width,
                                               node.seesAll() ? node.in.height : node.window.height,
                                               channels,
                                               {}});
        filter.values.resize(std::size_t{filter.columns} * filter.rows * channels);
        for (std::size_t row = 0; row < node.fanIn(); ++row) {
            filter.values[row / node.in.channels * channels + row % channels] += weights[row * units + unit];
        }
    }
    return filters;
}

std::vector<WeightMap> mapWeights(const Model& model) {
    constexpr unsigned mostCells = 128;
    constexpr std::size_t mostLayers = 24;
    std::vector<WeightMap> maps;
    for (std::size_t i = 0; i < model.nodes().size() && maps.size() < mostLayers; ++i) {
        const Node& node = model.nodes()[i];
        if (!node.isProduct() || (!maps.empty() && maps.back().layer == node.layer)) {
            continue;
        }
        const unsigned units = node.out.channels;
        const auto rows =
            static_cast<unsigned>(std::clamp<std::uint64_t>(maxFetched / units, 1, node.fanIn()));
        const auto weights = model.nodeWeights(i, rows);
        Map matrix{std::min(units, mostCells), std::min(rows, mostCells), 1, {}};
        for (std::size_t row = 0; row < matrix.rows; ++row) {
            for (std::size_t column = 0; column < matrix.columns; ++column) {
                matrix.values.push_back(
                    weights[row * rows / matrix.rows * units + column * units / matrix.columns]);
            }
        }
        maps.push_back({node.layer, node.fanIn(), units, std::move(matrix),
                        maps.empty() ? filtersOf(model, node) : std::vector<Map>()});
    }
    return maps;
}

Surface mapSurface(Backend& backend, const Run& run, double reach) {
    constexpr unsigned side = 17;
    const auto copy = backend.createModel(run.model().network(), run.settings());
    const DeviceSamples samples = run.trainingPart().part(spreadOf(run.trainingPart().rows(), 2048));
    const auto along = [&](unsigned i) { return static_cast<float>(reach * (2.0 * i / (side - 1) - 1)); };
    Surface surface{reach, {side, side, 1, {}}};
    for (unsigned cell = 0; cell < side * side; ++cell) {
        copy->load({.weights = {along(cell % side), -along(cell / side)}});
        surface.losses.values.push_back(static_cast<float>(copy->evaluate(samples).loss()));
    }
    return surface;
}

} // namespace epochscope::studio
