#include "engine/tensors.h"

#include "shared/records.h"

#include <algorithm>

namespace epochscope {
namespace {

bool canFold(const Node& convolution, const Node& pool) {
    return convolution.kind == NodeKind::Convolution && neverFalls(convolution.activation) &&
           pool.kind == NodeKind::MaxPool && pool.window.height == 2 && pool.window.stride == 2;
}

/// Whether all that reads the input can do without whole vectors of channels.
bool takesPlainInput(const std::vector<Node>& nodes, const std::vector<Tensor>& tensors,
                     const Variant& variant) {
    return std::ranges::all_of(nodes, [&](const Node& node) {
        const bool suits = node.seesAll() || node.kind == NodeKind::Dropout ||
                           (node.kind == NodeKind::Convolution && variant.body == TileBody::CpuVectors);
        return (suits || tensors[node.input].owner != 0) &&
               (!node.addend || tensors[*node.addend].owner != 0);
    });
}

} // namespace

std::vector<Tensor> tensorsOf(const std::vector<Node>& nodes, const Variant& variant, bool folds) {
    std::vector<Tensor> tensors{{.shape = nodes.front().in}};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Node& node = nodes[i];
        const Tensor in = tensors[node.input];
        const bool inPlace = node.kind == NodeKind::Dropout;
        tensors.push_back({.shape = node.out,
                           .owner = inPlace ? in.owner : i + 1,
                           .isFolded = folds && i + 1 < nodes.size() && canFold(node, nodes[i + 1]),
                           .isPooled = in.isFolded,
                           .hasSlopes = in.isFolded || node.activation != Activation::Linear,
                           .needsDeltas = in.needsDeltas || node.weightRows() > 0});
        tensors[in.owner].hasSlopes |= inPlace;
    }
    const bool plainInput = takesPlainInput(nodes, tensors, variant);
    for (Tensor& tensor : tensors) {
        const bool pads = tensor.shape.isImage() && !(plainInput && tensor.owner == 0);
        tensor = tensors[tensor.owner];
        tensor.pitch = records::round_up(tensor.shape.channels, pads ? variant.vectorWidth : 1);
    }
    return tensors;
}

unsigned runOf(const Tensor& in, const Variant& variant) {
    return variant.body == TileBody::CpuVectors && in.shape.channels % 4 != 0 ? 1 : 4;
}

} // namespace epochscope
