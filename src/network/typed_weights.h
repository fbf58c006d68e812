#pragma once

#include "network/network.h"

#include <optional>

namespace epochscope {

/// Weights as a person lists them: for each node that has any, for each neuron, its weights and then
/// its bias.
using TypedWeights = std::vector<std::vector<std::vector<double>>>;

/// A design holds no more.
constexpr std::uint64_t maxTypedWeights = 5000;

/// In the network's order, or nothing if they are for another shape.
std::optional<std::vector<float>> flattened(const TypedWeights& typed, const Network& network);
TypedWeights typedFrom(const std::vector<float>& weights, const Network& network);

} // namespace epochscope
