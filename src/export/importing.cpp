#include "export/exporting.h"
#include "export/formats.h"
#include "export/safetensors.h"
#include "network/finite.h"
#include "network/text.h"
#include "workflow/defaults.h"

#include <QCollator>
#include <QRegularExpression>
#include <fmt/format.h>

namespace epochscope {
namespace {

/// The arrays whose names start alike, by the rest of their names.
struct StoredLayer {
    std::string prefix;
    std::map<std::string, const StoredArray*> parts = {};

    /// A bias may be absent, or be there where the norm after it makes one needless.
    [[nodiscard]] bool fits(const std::vector<NamedArray>& arrays) const {
        const auto isWanted = [&](const auto& part) {
            return part.first == "bias"
                       ? part.second->shape == std::vector{arrays[0].shape[0]} && !parts.contains("centres")
                       : std::ranges::any_of(arrays, [&](const NamedArray& array) {
                             return partOf(array.name) == part.first && array.shape == part.second->shape;
                         });
        };
        return std::ranges::all_of(parts, isWanted) &&
               std::ranges::all_of(arrays, [&](const NamedArray& array) {
                   return parts.contains(partOf(array.name)) || partOf(array.name) == "bias";
               });
    }
    [[nodiscard]] bool isNamedAs(const std::vector<NamedArray>& arrays) const {
        return prefix + partOf(arrays[0].name) == arrays[0].name;
    }
    /// Layers whose names differ only in numbers have an order.
    [[nodiscard]] QString stem() const {
        return QString::fromStdString(prefix).remove(QRegularExpression("[0-9]"));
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

/// Takes from `left` the layer that holds a node's arrays.
StoredLayer takeLayer(std::vector<StoredLayer>& left, const Node& node, const std::vector<NamedArray>& arrays,
                      bool byName) {
    const auto suits = [&](const StoredLayer& layer) {
        return layer.fits(arrays) && (!byName || layer.isNamedAs(arrays));
    };
    const auto found = std::ranges::find_if(left, suits);
    if (found == left.end()) {
        throw InputError(
            fmt::format("Layer {} needs weights of {}, and the file has {} left. Give the design the layers "
                        "that the weights were trained with{}.",
                        node.layer + 1, fmt::join(arrays[0].shape, "×"), listOf(left),
                        node.input == 0 ? ", and for plain numbers the scaling raw with 1 bin" : ""));
    }
    const auto rival = std::ranges::find_if(
        left, [&](const StoredLayer& layer) { return suits(layer) && layer.stem() != found->stem(); });
    if (rival != left.end()) {
        throw InputError(
            fmt::format("Layer {} could be {} or {}. Number such layers in their order, as fc1 and fc2.",
                        node.layer + 1, found->text(), rival->text()));
    }
    StoredLayer taken = std::move(*found);
    left.erase(found);
    return taken;
}

std::vector<float> weightsIn(const std::map<std::string, StoredArray>& stored, const PortableModel& model) {
    auto left = layersIn(stored);
    const bool byName = std::ranges::all_of(
        model.arrays, [&](const auto& arrays) { return arrays.empty() || stored.contains(arrays[0].name); });
    std::vector<float> weights(model.network.weightCount());
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        if (model.arrays[i].empty()) {
            continue;
        }
        const StoredLayer layer = takeLayer(left, model.nodes[i], model.arrays[i], byName);
        for (const NamedArray& array : model.arrays[i]) {
            const auto part = layer.parts.find(StoredLayer::partOf(array.name));
            for (std::size_t at = 0; part != layer.parts.end() && at < array.places.size(); ++at) {
                weights[array.places[at]] += part->second->values[at];
            }
        }
        if (model.nodes[i].kind == NodeKind::Norm &&
            std::ranges::min(layer.parts.at("running_var")->values) < 0) {
            throw InputError(fmt::format("The variances of {} are negative.", layer.text()));
        }
        if (model.arrays[i].size() == 1 && layer.parts.contains("bias")) {
            // The norm that follows takes it off its mean instead.
            for (std::size_t unit = 0; const float bias : layer.parts.at("bias")->values) {
                weights[model.nodes.at(i + 1).weightAt(MeanRow, unit++)] -= bias;
            }
        }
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

/// An export says what its weights mean. With any other meaning they would give wrong answers.
void expectSameMeaning(const Json& theirs, const PortableModel& model) {
    const Json ours = parseJson(jsonText(model.description()));
    const auto differs = [&](const char* key) {
        return !theirs.is_object() || theirs.value(key, Json()) != ours.value(key, Json());
    };
    if (std::ranges::any_of(std::array{"input_shape", "outputs", "past_rows", "columns", "rules", "terms",
                                       "targets", "pixels"},
                            differs)) {
        throw InputError(
            "These weights were trained on inputs or targets that were encoded otherwise. Use the same data, "
            "columns, split and scaling, or open the project that they came from.");
    }
    // It decides how outputs become probabilities.
    const auto lossIn = [](const Json& about) {
        const Json::json_pointer place("/training/loss");
        return about.contains(place) ? about[place] : Json();
    };
    if (model.encoding.classifies() && lossIn(theirs) != lossIn(ours)) {
        throw InputError(
            fmt::format("These weights were trained with the loss {:.40}. Give the design that one.",
                        jsonText(lossIn(theirs))));
    }
    if (differs("layers")) {
        throw InputError(fmt::format(
            "These weights were trained with other layers or activations. Give the design those: {:.600}",
            jsonText(theirs.value("layers", Json()))));
    }
}

} // namespace

SavedRun importedRun(const Opened& opened, const Path& file) {
    if (!opened.dataset) {
        throw InputError("Weights need a network and its data, outside a lesson. Open those first.");
    }
    validate(networkOf(opened.design, opened.dataset->encoding));
    SavedRun run{
        opened.design, opened.dataset->encoding, {}, {}, {.status = RunStatus::Unfinished, .hasGrown = true}};
    run.state.model.weights = aboutFile(file, [&] {
        const Safetensors stored = readSafetensors(file);
        const PortableModel model(run, "safetensors");
        if (const auto description = stored.metadata.find(descriptionKey);
            description != stored.metadata.end()) {
            expectSameMeaning(parseJson(description->second), model);
        }
        return weightsIn(stored.arrays, model);
    });
    return run;
}

} // namespace epochscope
