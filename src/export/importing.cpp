#include "export/exporting.h"
#include "export/portable_model.h"
#include "export/safetensors.h"
#include "network/finite.h"
#include "network/text.h"
#include "workflow/defaults.h"

#include <QCollator>
#include <fmt/format.h>

namespace epochscope {
namespace {

/// The arrays whose names start alike, by the rest of their names.
struct StoredLayer {
    std::string prefix;
    std::map<std::string, const StoredArray*> parts = {};

    [[nodiscard]] bool fits(const std::vector<NamedArray>& arrays) const {
        return arrays.size() == parts.size() && std::ranges::all_of(arrays, [&](const NamedArray& array) {
                   const auto part = parts.find(partOf(array.name));
                   return part != parts.end() && part->second->shape == array.shape;
               });
    }
    [[nodiscard]] std::string text() const {
        return fmt::format(
            "{} ({})", epochscope::quoted(prefix),
            fmt::join((parts.contains("weight") ? parts.at("weight") : parts.begin()->second)->shape, "×"));
    }
    static std::string partOf(const std::string& name) { return name.substr(name.rfind('.') + 1); }
};

/// In the order that a person would read their names: 2 comes before 10.
std::vector<StoredLayer> layersIn(const std::map<std::string, StoredArray>& arrays) {
    std::map<std::string, StoredLayer> byPrefix;
    for (const auto& [name, array] : arrays) {
        const std::string prefix = name.substr(0, name.rfind('.') + 1);
        byPrefix.try_emplace(prefix, StoredLayer{prefix}).first->second.parts[StoredLayer::partOf(name)] =
            &array;
    }
    std::vector<StoredLayer> layers;
    layers.reserve(byPrefix.size());
    for (const auto& entry : byPrefix) {
        layers.push_back(entry.second);
    }
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::stable_sort(layers, collator,
                             [](const StoredLayer& layer) { return QString::fromStdString(layer.prefix); });
    return layers;
}

std::string listOf(const std::vector<StoredLayer>& layers) {
    std::vector<std::string> texts(std::min<std::size_t>(layers.size(), 12));
    std::transform(layers.begin(), layers.begin() + std::ssize(texts), texts.begin(),
                   std::mem_fn(&StoredLayer::text));
    return texts.empty() ? "nothing" : fmt::to_string(fmt::join(texts, ", "));
}

std::vector<float> weightsIn(const Path& file, const Network& network) {
    const auto stored = readSafetensors(file);
    auto left = layersIn(stored);
    const auto nodes = nodesOf(network);
    const auto wanted = namedArraysOf(nodes);
    std::vector<float> weights(network.weightCount());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const auto& arrays = wanted[node];
        if (arrays.empty()) {
            continue;
        }
        auto found = std::ranges::find_if(left, [&](const StoredLayer& layer) {
            return layer.fits(arrays) && layer.prefix + StoredLayer::partOf(arrays[0].name) == arrays[0].name;
        });
        found = found != left.end() ? found : std::ranges::find_if(left, [&](const StoredLayer& layer) {
            return layer.fits(arrays);
        });
        if (found == left.end()) {
            throw InputError(fmt::format("Layer {} needs weights of {}{}, and the file has {} left. Give the "
                                         "design the layers that the weights were trained with.",
                                         nodes[node].layer + 1, fmt::join(arrays[0].shape, "×"),
                                         arrays.size() == 1 ? " without a bias" : "", listOf(left)));
        }
        for (const NamedArray& array : arrays) {
            const auto& values = found->parts.at(StoredLayer::partOf(array.name))->values;
            for (std::size_t i = 0; i < values.size(); ++i) {
                weights[array.places[i]] = values[i];
            }
        }
        left.erase(found);
    }
    if (!left.empty()) {
        throw InputError(fmt::format(
            "The design has no layer for {}. Give it the layers that the weights were trained with.",
            listOf(left)));
    }
    if (!allFinite(weights)) {
        throw InputError("Some of its weights are not finite numbers.");
    }
    return weights;
}

} // namespace

SavedRun importedRun(const Opened& opened, const Path& file) {
    if (!opened.dataset) {
        throw InputError("Weights need a network and its data. Open those first.");
    }
    const Network network = networkOf(opened.design, opened.dataset->encoding);
    validate(network);
    return {opened.design,
            opened.dataset->encoding,
            {},
            {.model = {0, aboutFile(file, [&] { return weightsIn(file, network); })}},
            {.status = RunStatus::Unfinished, .hasGrown = true}};
}

} // namespace epochscope
