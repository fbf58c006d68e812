#include "network/silencing.h"

#include <algorithm>
#include <functional>

namespace epochscope {

std::map<std::uint64_t, float> silencingOf(const std::vector<Node>& nodes, Neuron neuron) {
    // A sigmoid of this is exactly 0 in fp32, and so is a bump of width 1 this far away.
    constexpr float farBelow = -200;
    const auto first = std::ranges::find(nodes, neuron.layer, &Node::layer);
    if (first == nodes.end() || !first->isProduct() || neuron.unit >= first->out.channels) {
        return {};
    }
    const auto heard = std::find_if(first + 1, nodes.end(), std::mem_fn(&Node::isProduct));
    const auto isResidual = [&](const Node& node) {
        return node.addend && (node.layer == first->layer || node.layer == heard->layer);
    };
    if (heard == nodes.end() || std::ranges::any_of(nodes, isResidual)) {
        return {};
    }
    std::map<std::uint64_t, float> weights;
    for (const Node& node : std::span(first, heard)) {
        const bool isNorm = node.kind == NodeKind::Norm;
        const unsigned rows = isNorm ? unsigned{MeanRow} : node.weightRows();
        for (unsigned row = 0; row < rows; ++row) {
            const bool isBias = row + 1 == rows;
            const bool goesFar =
                isBias ? node.activation == Activation::Sigmoid : node.kind == NodeKind::Radial;
            weights[node.weightAt(row, neuron.unit)] = goesFar ? farBelow : 0;
        }
    }
    for (unsigned row = neuron.unit; row < heard->fanIn(); row += first->out.channels) {
        for (unsigned unit = 0; unit < heard->out.channels; ++unit) {
            weights[heard->weightAt(row, unit)] = 0;
        }
    }
    return weights;
}

} // namespace epochscope
