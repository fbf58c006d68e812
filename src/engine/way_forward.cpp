#include "engine/way_forward.h"

#include <bit>
#include <cmath>

namespace epochscope {
namespace {

using namespace records;

/// After a tensor come its column of ones, then zeros for padding, and what a wide load may overrun.
constexpr unsigned imageMargin = PANEL + 8;

void reserveTensors(const Site& site) {
    Workspace& space = site.space;
    const auto& nodes = site.layout.nodes;
    space.targets = site.arena.reserveMatrix(space.rows, site.network.classifies ? 1 : site.network.outputs(),
                                             site.trains);
    space.values.resize(space.tensors.size());
    space.deltas.resize(space.tensors.size());
    for (std::size_t i = 0; i < space.tensors.size(); ++i) {
        const Tensor& tensor = space.tensors[i];
        const unsigned margin = tensor.shape.isImage() ? imageMargin : 0;
        if (tensor.owner != i) {
            space.values[i] = space.values[tensor.owner];
        } else if (!tensor.isFolded) {
            space.values[i] =
                site.arena.reserveMatrix(space.rows, tensor.columns() + 1 + margin, site.trains && i == 0);
        }
        // A projection's output is only added, so its deltas are those of the sum after it.
        const bool isSumWithProjection = i > 0 && nodes[i - 1].addend == i - 1;
        if (tensor.owner != i || tensor.isPooled || isSumWithProjection) {
            space.deltas[i] = space.deltas[i - 1];
        } else if ((site.trains && tensor.needsDeltas) || i == nodes.size()) {
            const unsigned columns =
                tensor.shape.isImage() ? PixelOrder(nodes[i - 1], tensor).deltaColumns() : tensor.columns();
            space.deltas[i] = site.arena.reserveMatrix(space.rows, columns + margin);
        }
    }
}

void completeConvolution(const Site& site, std::size_t index, Op& op) {
    const Node& node = site.layout.nodes[index];
    const Tensor& in = site.space.tensors[node.input];
    const PixelOrder order(node, site.space.tensors[index + 1]);
    site.addWindows(op, order.pixels(), runOf(in, site.variant), round_up(in.columns() + 1, 4));
    op.image.quad_stride = order.quadStride();
    op.image.position_stride = order.positionStride();
    site.addTable(op, windowTableSize(op.image), [=, tapRows = site.layout.weights[index].spacing.pitch] {
        return forwardTable(node, in, order, op, tapRows);
    });
}

void completePool(const Site& site, const Node& node, Op& op) {
    const bool averages = node.kind == NodeKind::AveragePool;
    op.kind = OP_POOL;
    op.flags |= flagIf(averages, FLAG_AVERAGES);
    op.scale = std::bit_cast<unsigned>(averages ? 1 / static_cast<float>(node.window.taps()) : 1.0F);
    op.b = site.trains && !averages ? site.arena.reserveMatrix(op.rows, op.columns) : Matrix{};
    op.image.entries = node.window.taps();
    site.addTable(op, std::uint64_t{node.out.pixels()} * op.image.entries,
                  [node, pitch = site.space.tensors[node.input].pitch] { return poolTable(node, pitch); });
}

void completeNorm(const Site& site, const Node& node, Op& op) {
    op.kind = OP_NORMALIZE;
    if (node.addend) {
        op.flags |= FLAG_ADDS;
        op.addend = site.space.values[*node.addend];
    }
    if (site.trains) {
        op.targets = site.arena.reserveMatrix(4, node.out.channels);
        site.addMoments(OP_MOMENTS, op, 0);
    }
}

Op forwardOp(const Site& site, std::size_t index) {
    const Workspace& space = site.space;
    const Node& node = site.layout.nodes[index];
    const WeightBlock& weights = site.layout.weights[index];
    const std::size_t made = index + (space.tensors[index + 1].isFolded ? 2 : 1);
    const Tensor& out = space.tensors[made];
    Op op = makeOp(OP_FORWARD, flagIf(!site.trains, FLAG_INFERENCE) | Site::slopeFlags(out),
                   {space.rows, node.isProduct() ? node.out.channels : out.columns(), weights.rows},
                   space.values[made], space.values[node.input], weights.matrix);
    op.function = static_cast<unsigned>(node.activation);
    op.slopes = space.deltas[made];
    op.image = site.geometryOf(out);
    if (node.kind == NodeKind::Convolution) {
        completeConvolution(site, index, op);
    } else if (node.kind == NodeKind::Norm) {
        completeNorm(site, node, op);
    } else if (node.kind == NodeKind::Dropout) {
        op.kind = OP_DROPOUT;
        op.function = static_cast<unsigned>(index);
        op.depth = static_cast<unsigned>(std::ldexp(node.rate, 24));
        op.scale = std::bit_cast<unsigned>(static_cast<float>(1 / (1 - node.rate)));
    } else if (node.kind == NodeKind::Radial) {
        op.kind = OP_RADIAL;
    } else if (node.kind != NodeKind::Dense) {
        completePool(site, node, op);
    }
    return op;
}

/// Runs the op twice more, so that the very kernels that train also give what lies between their steps.
void addKeeping(const Site& site, std::size_t tensor, Op op) {
    const auto reserve = [&] {
        return site.arena.reserveMatrix(site.space.rows,
                                        site.space.tensors[tensor].columns() + 1 + imageMargin);
    };
    const Workspace::Kept& kept = site.space.kept[tensor] = {reserve(), reserve(), reserve(), op.targets};
    op.flags &= ~unsigned{FLAG_NO_SLOPES};
    op.out = kept.activations;
    op.slopes = kept.slopes;
    site.space.ops.rows.push_back(op);
    op.flags |= FLAG_NO_SLOPES;
    op.function = static_cast<unsigned>(Activation::Linear);
    op.out = kept.sums;
    site.space.ops.rows.push_back(op);
}

} // namespace

Ops addWayForward(const Site& site) {
    reserveTensors(site);
    Workspace& space = site.space;
    const Network& network = site.network;
    const unsigned flags = flagIf(!site.trains, FLAG_INFERENCE);

    const Tensor& input = space.tensors.front();
    Op gather = makeOp(OP_GATHER_INPUTS, flags | flagIf(input.pitch != input.shape.channels, FLAG_BY_PIXEL),
                       {space.rows, input.columns()}, space.values.front());
    gather.image = site.geometryOf(input);
    space.ops.gathers = {gather,
                         makeOp(OP_GATHER_TARGETS, flags | flagIf(network.replicates, FLAG_REPLICATES),
                                {space.rows, network.classifies ? 1 : network.outputs()}, space.targets)};

    const auto& nodes = site.layout.nodes;
    Ops ofNodes(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].kind == NodeKind::Dropout ? site.trains : !space.tensors[i + 1].isPooled) {
            ofNodes[i] = forwardOp(site, i);
            if (!space.kept.empty() && nodes[i].kind != NodeKind::Dropout) {
                addKeeping(site, i + 1, ofNodes[i]);
            }
            space.ops.rows.push_back(ofNodes[i]);
        }
    }
    Op loss =
        makeOp(OP_LOSS, flags, {space.rows, network.outputs()}, space.deltas.back(), space.values.back());
    for (Op* op : {&space.ops.rows.back(), &loss}) {
        op->flags |= flagIf(network.classifies, FLAG_LABELS);
        op->loss = static_cast<unsigned>(network.loss);
        op->targets = space.targets;
        op->flags |= flagIf(site.trains && site.layout.classWeights != 0, FLAG_WEIGHS);
        op->addend.start = site.layout.classWeights;
    }
    space.ops.rows.push_back(loss);
    return ofNodes;
}

} // namespace epochscope
