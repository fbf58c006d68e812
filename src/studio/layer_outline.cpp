#include "studio/layer_outline.h"

#include "network/nodes.h"

#include <algorithm>

namespace epochscope::studio {

Outline::Outline(const Network& network) : shapes{network.inputShape()} {
    try {
        for (const Layer& layer : network.layers) {
            shapes.push_back(outputShape(layer, shapes.back()));
        }
    } catch (const InputError& error) {
        problem = error.what();
    }
}

bool needsImage(LayerKind kind) {
    return kind >= LayerKind::Convolution && kind <= LayerKind::GlobalPool;
}

void insertLayer(std::vector<Layer>& hidden, LayerKind kind, Shape input, std::optional<std::size_t> place) {
    Layer layer = Layer::usual(kind);
    layer.units = kind == LayerKind::Dense && input.count() <= 2 ? 4 : layer.units;
    layer.activation = layer.has("activation") ? firstActivation(hidden) : layer.activation;
    for (const Layer& other : hidden) {
        layer = other.kind == kind ? other : layer;
    }
    const auto flattens = [](const Layer& other) {
        return other.kind == LayerKind::Dense || other.kind == LayerKind::Radial ||
               other.kind == LayerKind::GlobalPool;
    };
    const bool wantsImage = needsImage(kind) || (kind == LayerKind::Residual && input.isImage());
    const auto last = wantsImage ? std::ranges::find_if(hidden, flattens) : hidden.end();
    hidden.insert(place ? hidden.begin() + static_cast<std::ptrdiff_t>(*place) : last, layer);
}

void keepActivations(std::vector<Layer>& typed, const std::vector<Layer>& before) {
    const auto hasOne = [](const Layer& layer) { return layer.has("activation"); };
    Activation activation = Layer{}.activation;
    auto next = std::ranges::find_if(before, hasOne);
    for (Layer& layer : typed) {
        if (hasOne(layer) && next != before.end()) {
            activation = next->activation;
            next = std::find_if(next + 1, before.end(), hasOne);
        }
        layer.activation = hasOne(layer) ? activation : layer.activation;
    }
}

} // namespace epochscope::studio
