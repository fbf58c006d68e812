#include "network/layer_text.h"

#include "network/input_error.h"
#include "network/network.h"
#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace epochscope {
namespace {

/// Takes `mark` and the number after it off the front of `rest`, if both are there.
template <class Number> bool takeNumber(std::string_view& rest, std::string_view mark, Number& number) {
    if (!rest.starts_with(mark) || rest.substr(mark.size()).starts_with('-')) {
        return false;
    }
    const auto [end, error] = std::from_chars(rest.data() + mark.size(), rest.data() + rest.size(), number);
    if (error == std::errc{}) {
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    }
    return error == std::errc{};
}

/// Reads what follows the kind's name. Returns whether that is all well-formed.
bool readDetails(std::string_view rest, Layer& layer) {
    if (layer.has("units") && !takeNumber(rest, "", layer.units)) {
        return false;
    }
    if (layer.has("size")) {
        takeNumber(rest, layer.has("units") ? "x" : "", layer.size);
        layer.stride = layer.has("units") ? 1 : layer.size;
        takeNumber(rest, "s", layer.stride);
    }
    if (layer.has("padding")) {
        takeNumber(rest, "p", layer.padding);
    }
    if (layer.has("rate")) {
        takeNumber(rest, "", layer.rate);
    }
    return rest.empty();
}

} // namespace

Layer parseLayer(std::string_view word, Activation activation) {
    // "1,024" must not pass for layers of 1 and 24.
    if (const auto units = parseWhole(word); units && (*units == 0 || !word.starts_with('0'))) {
        return {static_cast<unsigned>(std::min<std::uint64_t>(*units, maxUnits + 1)), activation};
    }
    const std::string lower = lowerCase(word);
    for (std::size_t kind = 1; kind < choicesOf(LayerKind{}).size(); ++kind) {
        Layer layer = Layer::usual(static_cast<LayerKind>(kind));
        const std::string_view name = describe(layer.kind).name;
        if (lower.starts_with(name) && readDetails(std::string_view(lower).substr(name.size()), layer)) {
            layer.activation = layer.has("activation") ? activation : layer.activation;
            return layer;
        }
    }
    throw InputError(quoted(word) +
                         " is not a layer. List sizes such as 256,128, or conv32x3, pool, avgpool, "
                         "globalpool, norm, dropout0.25, res64 and rbf8, or type none.",
                     "layers");
}

std::vector<Layer> parseLayers(std::string_view text, Activation activation) {
    std::vector<Layer> layers;
    if (lowerCase(trimmed(text)) == "none") {
        return layers;
    }
    constexpr std::string_view separators = ",; \t";
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const auto end = std::min(text.find_first_of(separators, start), text.size());
        layers.push_back(parseLayer(text.substr(start, end - start), activation));
        start = text.find_first_not_of(separators, end);
    }
    validateHidden(layers);
    return layers;
}

std::string layerText(const Layer& layer) {
    std::string text = layer.kind == LayerKind::Dense ? "" : describe(layer.kind).name;
    const auto add = [&](bool wanted, std::string_view mark, auto number) {
        text += wanted ? fmt::format("{}{}", mark, number) : "";
    };
    const bool hasUnits = layer.has("units");
    add(hasUnits, "", layer.units);
    add(layer.kind == LayerKind::Convolution || layer.size != Layer::usual(layer.kind).size,
        hasUnits ? "x" : "", layer.size);
    add(layer.stride != (hasUnits ? 1 : layer.size), "s", layer.stride);
    add(layer.padding != samePadding, "p", layer.padding);
    add(layer.has("rate"), "", layer.rate);
    return text;
}

std::string layersText(const std::vector<Layer>& hidden) {
    std::string text;
    for (const Layer& layer : hidden) {
        text += (text.empty() ? "" : ",") + layerText(layer);
    }
    return text.empty() ? "none" : text;
}

} // namespace epochscope
