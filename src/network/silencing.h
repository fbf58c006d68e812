#pragma once

#include "network/nodes.h"

#include <map>

namespace epochscope {

/// A neuron or filter of a hidden layer.
struct Neuron {
    std::size_t layer = 0;
    unsigned unit = 0;

    auto operator<=>(const Neuron&) const = default;
};

/// Weights by their place, with the values that switch a neuron off. It then gives 0 and is heard by
/// nothing, so no gradient reaches any of them and it stays off without help from the kernels.
/// Empty if that cannot be done: in the output layer, or where a residual block's shortcut carries it on.
std::map<std::uint64_t, float> silencingOf(const std::vector<Node>& nodes, Neuron neuron);

} // namespace epochscope
