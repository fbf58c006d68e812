#include "network/growth.h"

#include "network/initial_weights.h"
#include "network/nodes.h"

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

bool isWidened(Layer before, const Layer& after) {
    const bool grows = after.units >= before.units;
    before.units = after.units;
    return grows && before == after;
}

/// Where an activation is nearly straight: at `shift + scale · x` it gives `level + gain · x`.
struct Straight {
    float shift = 0;
    float scale = 1;
    float level = 0;
    float gain = 1;
};

Straight straightPartOf(Activation activation, bool seesOnlyPositives) {
    switch (activation) {
    case Activation::Sigmoid:
        return {0, 0.4F, 0.5F, 0.1F};
    case Activation::Tanh:
    case Activation::Sine:
        return {0, 0.2F, 0, 0.2F};
    case Activation::Linear:
        return {};
    default:
        return seesOnlyPositives && neverFalls(activation) ? Straight{} : Straight{3, 1, 3, 1};
    }
}

bool hasWeights(const Node& node) {
    return node.weightRows() > 0;
}

Straight straightPartOf(std::span<const Node> nodes, std::size_t index) {
    const auto before =
        std::find_if(nodes.rend() - static_cast<std::ptrdiff_t>(index), nodes.rend(), hasWeights);
    return straightPartOf(nodes[index].activation,
                          before != nodes.rend() && (before->activation == Activation::Relu ||
                                                     before->activation == Activation::Sigmoid));
}

/// Whether a new node can hand on each of `channels` in its place, so that the next one with weights can make
/// up for it.
bool canHandOn(std::span<const Node> nodes, std::size_t index, unsigned channels) {
    const Node& node = nodes[index];
    const Node& next = *std::ranges::find_if(nodes.subspan(index + 1), hasWeights);
    // Padding stays at zero, so it cannot be shifted along with the image.
    return node.decays() && node.hasBias && node.out.channels >= channels &&
           node.out.pixels() == node.in.pixels() && node.window.width % 2 == 1 && next.decays() &&
           next.hasBias && (next.window.margin == 0 || straightPartOf(nodes, index).level == 0);
}

/// Which node of `from` each of `to` was, if any. Empty if `to` did not grow from it.
using Origins = std::vector<std::optional<std::size_t>>;

Origins originsWith(const Network& from, const Network& to, std::size_t inserted) {
    Network without = to;
    if (inserted < to.layers.size()) {
        without.layers.erase(without.layers.begin() + static_cast<std::ptrdiff_t>(inserted));
    }
    if (!std::ranges::equal(from.layers, without.layers, isWidened)) {
        return {};
    }
    const auto before = nodesOf(from);
    Origins origins;
    std::size_t next = 0;
    const auto after = nodesOf(to);
    for (const Node& node : after) {
        const Node& old = before[std::min(next, before.size() - 1)];
        const bool isKin = node.kind == old.kind && node.hasBias == old.hasBias &&
                           node.in.pixels() == old.in.pixels() &&
                           (node.kind != NodeKind::Radial || node.in == old.in);
        if (node.layer == inserted
                ? !(node.kind == NodeKind::Dropout || canHandOn(after, origins.size(), old.in.channels))
                : !isKin) {
            return {};
        }
        origins.push_back(node.layer == inserted ? std::nullopt : std::optional(next++));
    }
    return next == before.size() ? origins : Origins();
}

Origins originsOf(const Network& from, const Network& to) {
    Network same = to;
    same.layers = from.layers;
    if (same != from || from.outputs() != to.outputs()) {
        return {};
    }
    if (to.layers.size() != from.layers.size() + 1) {
        return originsWith(from, to, SIZE_MAX);
    }
    for (std::size_t inserted = from.layers.size(); inserted-- > 0;) {
        const LayerKind kind = to.layers[inserted].kind;
        auto origins = kind <= LayerKind::Convolution || kind == LayerKind::Dropout
                           ? originsWith(from, to, inserted)
                           : Origins();
        if (!origins.empty()) {
            return origins;
        }
    }
    return {};
}

class Grower {
public:
    Grower(const Network& to, unsigned seed)
        : m_weights(initialWeights(to, Initialization::Automatic, seed + 1)) {}

    void insert(const Node& node, Straight part) {
        if (!node.isProduct()) {
            return;
        }
        m_passed = part;
        for (unsigned unit = 0; unit < std::min(node.in.channels, node.out.channels); ++unit) {
            clearUnit(node, unit);
            m_weights[node.weightAt(node.window.taps() / 2 * node.in.channels + unit, unit)] = m_passed.scale;
            m_weights[node.weightAt(node.fanIn(), unit)] = m_passed.shift;
        }
    }

    void carry(const Node& old, const std::vector<float>& weights, const Node& node) {
        for (unsigned unit = 0; unit < old.out.channels; ++unit) {
            if (node.isProduct()) {
                carryUnit(old, weights, node, unit);
            }
            for (unsigned row = 0; node.kind == NodeKind::Norm && row < NormRows; ++row) {
                m_weights[node.weightAt(row, unit)] = weights[old.weightAt(row, unit)];
            }
        }
        m_passed = hasWeights(node) ? Straight{} : m_passed;
    }

    std::vector<float> finish() { return std::move(m_weights); }

private:
    void clearUnit(const Node& node, unsigned unit) {
        for (unsigned row = 0; row < node.weightRows(); ++row) {
            m_weights[node.weightAt(row, unit)] = 0;
        }
    }

    void carryUnit(const Node& old, const std::vector<float>& weights, const Node& node, unsigned unit) {
        clearUnit(node, unit);
        float offset = 0;
        for (unsigned row = 0; row < old.fanIn(); ++row) {
            const float weight = weights[old.weightAt(row, unit)] / m_passed.gain;
            m_weights[node.weightAt(row / old.in.channels * node.in.channels + row % old.in.channels, unit)] =
                weight;
            offset += weight * m_passed.level;
        }
        if (node.hasBias) {
            m_weights[node.weightAt(node.fanIn(), unit)] = weights[old.weightAt(old.fanIn(), unit)] - offset;
        }
    }

    std::vector<float> m_weights;
    Straight m_passed; ///< What a new layer just before has made of the values.
};

} // namespace

bool growsInto(const Network& from, const Network& to) {
    try {
        return from != to && !originsOf(from, to).empty();
    } catch (const InputError&) {
        return false;
    }
}

std::vector<float> grownWeights(const Network& from, const std::vector<float>& weights, const Network& to,
                                unsigned seed) {
    validate(to);
    if (!growsInto(from, to)) {
        throw InputError(
            "What was learnt can be kept only if layers get wider, or if one dense, convolution or dropout "
            "layer is added that is at least as wide as the one before it.",
            "layers");
    }
    const auto before = nodesOf(from);
    const auto after = nodesOf(to);
    const Origins origins = originsOf(from, to);
    Grower grower(to, seed);
    for (std::size_t i = 0; i < after.size(); ++i) {
        origins[i] ? grower.carry(before[*origins[i]], weights, after[i])
                   : grower.insert(after[i], straightPartOf(after, i));
    }
    return grower.finish();
}

} // namespace epochscope
