#pragma once

#include "network/training_settings.h"

#include <optional>
#include <vector>

namespace epochscope {

/// Whether `to` is `from` with wider layers, or with one more dense, convolution or dropout layer.
bool growsInto(const Network& from, const Network& to);

/// Weights for such a network that give the answers that `from` gave. A new neuron starts at random, but
/// nothing listens to it yet. A new layer hands on what reaches it: exactly for ReLU after ReLU, else
/// closely.
std::vector<float> grownWeights(const Network& from, const std::vector<float>& weights, const Network& to,
                                unsigned seed);

} // namespace epochscope
