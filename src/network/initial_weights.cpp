#include "network/initial_weights.h"

#include "network/nodes.h"
#include "shared/random.h"

#include <cmath>

namespace epochscope {
namespace {

/// Weights are uniform between minus and plus this.
double boundFor(Initialization initialization, const Node& node, const Layer& layer) {
    if (initialization == Initialization::Zero) {
        return 0;
    }
    if (node.kind == NodeKind::Radial) {
        return 1;
    }
    if (initialization == Initialization::Uniform) {
        return 0.5;
    }
    const bool he = initialization == Initialization::He ||
                    (initialization == Initialization::Automatic && rectifies(layer.activation));
    return std::sqrt(6.0 / (node.fanIn() + (he ? 0 : node.window.taps() * node.out.channels)));
}

/// About the distance between neighbours, if the centres were spread evenly over standardised inputs.
float logWidthOf(const Node& radial) {
    const double spread = std::min(1.5 / std::pow(radial.out.channels, 1.0 / radial.fanIn()), 0.6);
    return static_cast<float>(std::log(spread * std::sqrt(radial.fanIn())));
}

} // namespace

std::vector<float> initialWeights(const Network& network, Initialization initialization, unsigned seed) {
    std::vector<float> weights;
    weights.reserve(network.weightCount());
    unsigned index = 0;
    for (const Node& node : nodesOf(network)) {
        const unsigned units = node.out.channels;
        if (node.kind == NodeKind::Norm) {
            for (unsigned row = 0; row < NormRows; ++row) {
                weights.insert(weights.end(), units, row == ScaleRow || row == VarianceRow ? 1.0F : 0.0F);
            }
        } else if (node.isProduct()) {
            const double bound = boundFor(initialization, node, network.layers[node.layer]);
            const unsigned key = counter::random_key(seed, counter::PURPOSE_WEIGHTS, index++);
            for (unsigned i = 0; i < node.fanIn() * units; ++i) {
                weights.push_back(static_cast<float>(bound * (2.0 * counter::random_unit(key, i) - 1)));
            }
            weights.resize(node.firstWeight + node.weightCount(),
                           node.kind == NodeKind::Radial ? logWidthOf(node) : 0);
        }
    }
    return weights;
}

} // namespace epochscope
