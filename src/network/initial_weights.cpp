#include "network/initial_weights.h"

#include "shared/random.h"

#include <cmath>

namespace epochscope {
namespace {

/// Weights are uniform between minus and plus this.
double boundFor(Initialization initialization, unsigned inputs, const Layer& layer) {
    const bool rectifies = layer.activation == Activation::Relu ||
                           layer.activation == Activation::LeakyRelu || layer.activation == Activation::Gelu;
    if (initialization == Initialization::Zero) {
        return 0;
    }
    if (initialization == Initialization::Uniform) {
        return 0.5;
    }
    const bool he =
        initialization == Initialization::He || (initialization == Initialization::Automatic && rectifies);
    return std::sqrt(6.0 / (he ? inputs : inputs + layer.units));
}

} // namespace

std::vector<float> initialWeights(const Network& network, Initialization initialization, unsigned seed) {
    std::vector<float> weights;
    weights.reserve(network.weightCount());
    for (unsigned index = 0; index < network.layers.size(); ++index) {
        const Layer& layer = network.layers[index];
        const double bound = boundFor(initialization, network.inputsOf(index), layer);
        const unsigned key = counter::random_key(seed, counter::PURPOSE_WEIGHTS, index);
        for (unsigned i = 0; i < network.inputsOf(index) * layer.units; ++i) {
            weights.push_back(static_cast<float>(bound * (2.0 * counter::random_unit(key, i) - 1)));
        }
        weights.resize(weights.size() + layer.units);
    }
    return weights;
}

} // namespace epochscope
