#include "engine/way_back.h"

#include "engine/tiling.h"

#include <map>

namespace epochscope {
namespace {

using namespace records;

/// Takes the deltas from the loss back to the first weights.
class DeltaFlow {
public:
    explicit DeltaFlow(const Site& site) : m_site(site), m_space(site.space), m_nodes(site.layout.nodes) {}

    void passBack(std::size_t index, const Op& forward) {
        const Node& node = m_nodes[index];
        if (node.kind == NodeKind::Dropout || m_space.tensors[index + 1].isPooled) {
            return;
        }
        if (node.addend && *node.addend != index) {
            m_shortcuts[*node.addend] = m_space.deltas[index + 1];
        }
        if (node.kind == NodeKind::Norm) {
            m_site.addMoments(OP_DELTA_MOMENTS, forward, 2);
        }
        if (!m_space.tensors[node.input].needsDeltas) {
            return;
        }
        Op op = opInto(index, forward);
        if (node.kind == NodeKind::Convolution) {
            completeConvolution(index, op);
        } else if (node.kind == NodeKind::Norm) {
            op.kind = OP_UNNORMALIZE;
            op.slopes = op.a;
            op.a = forward.a;
            op.targets = forward.targets;
        } else if (node.kind == NodeKind::Radial) {
            op.kind = OP_UNRADIAL;
            op.targets = forward.a;
        } else if (node.kind != NodeKind::Dense) {
            op.kind = OP_UNPOOL;
            op.flags |= forward.flags & FLAG_AVERAGES;
            op.scale = forward.scale;
            op.image.entries = mostWindowsOfPixel(node);
            m_site.addTable(op, std::uint64_t{node.in.pixels()} * op.image.entries,
                            [node, pitch = op.image.pitch] { return unpoolTable(node, pitch); });
        }
        m_space.ops.rows.push_back(op);
    }

private:
    /// An op that writes the deltas of a node's input. A projection only leaves its share for later.
    Op opInto(std::size_t index, const Op& forward) {
        const Node& node = m_nodes[index];
        const Tensor& in = m_space.tensors[node.input];
        Op op = makeOp(OP_BACKWARD, Site::slopeFlags(in), {m_space.rows, in.columns(), node.out.channels},
                       m_space.deltas[node.input], m_space.deltas[index + 1], forward.b);
        op.image = m_site.geometryOf(in);
        if (index + 1 < m_nodes.size() && m_nodes[index + 1].addend == index + 1) {
            op.flags = FLAG_NO_SLOPES;
            op.out = m_shortcuts[node.input] = m_site.arena.reserveMatrix(m_space.rows, in.columns());
        } else if (m_shortcuts.contains(node.input)) {
            op.flags |= FLAG_ADDS;
            op.addend = m_shortcuts[node.input];
        }
        return op;
    }

    void completeConvolution(std::size_t index, Op& op) const {
        const Node& node = m_nodes[index];
        const Tensor& out = m_space.tensors[index + 1];
        const PixelOrder order(node, out);
        op.columns = node.in.channels;
        op.depth = node.window.taps() * out.pitch;
        m_site.addWindows(op, node.in.pixels(), 4, order.deltaColumns());
        m_site.addTable(op, windowTableSize(op.image),
                        [=, tapRows = m_site.layout.weights[index].spacing.pitch] {
                            return backwardTable(node, out, order, op, tapRows);
                        });
    }

    const Site& m_site;
    Workspace& m_space;
    const std::vector<Node>& m_nodes;
    std::map<std::size_t, Matrix> m_shortcuts; ///< What a residual block's shortcut gives back to its input.
};

/// Each convolution's gradient as one slice.
Op wholeGradient(const Op& forward, Matrix deltas) {
    Op op =
        makeOp(OP_GRADIENT, FLAG_WINDOWS, {round_up(forward.depth, QUAD_ROWS), forward.columns, forward.rows},
               {}, forward.a, deltas);
    op.image = forward.image;
    op.image.weight_rows = forward.depth;
    op.image.slice_rows = op.rows;
    return op;
}

/// Cuts the gradients of convolutions into slices, and points each one's merge at them.
void slice(const Site& site, Ops& gradients, Ops& merges) {
    const auto wanted = Tiling::create(site.variant, 1)->slicesOf(gradients);
    for (std::size_t i = 0; i < gradients.size(); ++i) {
        Op& op = gradients[i];
        const unsigned whole = std::exchange(op.depth, round_up(divide_up(op.depth, wanted[i]), QUAD_ROWS));
        merges[i].depth = divide_up(whole, op.depth);
        merges[i].image.slice_rows = op.rows;
        op.rows *= merges[i].depth;
        merges[i].a = op.out = site.arena.reserveMatrix(op.rows, op.columns);
    }
}

void addLearning(const Site& site, const Ops& forward, Optimizer optimizer) {
    const MemoryLayout& layout = site.layout;
    PassOps& ops = site.space.ops;
    Ops sliced;
    Ops normMerges;
    Ops radialMerges;
    for (std::size_t i = 0; i < layout.nodes.size(); ++i) {
        const Node& node = layout.nodes[i];
        if (node.weightRows() == 0) {
            continue;
        }
        const unsigned rows = node.isProduct() ? layout.weights[i].rows : unsigned{MeanRow};
        Op op = makeOp(layout.storesGradient ? OP_GRADIENT : OP_LEARN, 0,
                       {rows, node.out.channels, site.space.rows}, layout.weights[i].matrix, forward[i].a,
                       site.space.deltas[i + 1]);
        op.function = static_cast<unsigned>(optimizer);
        op.state_stride = layout.stateStride;
        op.decayed_rows = node.decays() ? rows - (node.hasBias ? 1 : 0) : 0;
        if (layout.storesGradient) {
            Op& update = ops.updates.emplace_back(op);
            update.kind = OP_UPDATE;
            update.flags = FLAG_STEP_END | flagIf(!ops.norm.empty(), FLAG_CLIP);
            update.a = ops.norm.empty() ? Matrix{} : ops.norm.back().out;
        }
        if (node.kind == NodeKind::Dense) {
            ops.gradients.push_back(op);
            continue;
        }
        op.kind = OP_ADD_SLICES;
        op.flags = flagIf(!layout.storesGradient, FLAG_LEARNS);
        if (node.kind == NodeKind::Convolution) {
            sliced.push_back(wholeGradient(forward[i], op.b));
            ops.merges.push_back(op);
        } else if (node.kind == NodeKind::Radial) {
            // A width's gradient needs all of its centre, so none may move before the last is summed.
            Op& gradient =
                ops.gradients.emplace_back(makeOp(OP_RADIAL_GRADIENT, 0, {rows, op.columns, op.depth},
                                                  site.arena.reserveMatrix(rows, op.columns), op.a, op.out));
            gradient.slopes = op.b;
            op.depth = 1;
            op.a = gradient.out;
            radialMerges.push_back(op);
        } else {
            op.depth = 1;
            op.a = {forward[i].targets.start + 2 * PANEL, forward[i].targets.panel_stride, 0};
            normMerges.push_back(op);
        }
    }
    slice(site, sliced, ops.merges);
    ops.merges.insert(ops.merges.end(), radialMerges.begin(), radialMerges.end());
    // The long tasks start first.
    ops.gradients.insert(ops.gradients.begin(), sliced.begin(), sliced.end());
    // A norm's sums are complete before the other gradients start.
    ops.gradients.insert(ops.gradients.end(), normMerges.begin(), normMerges.end());
}

} // namespace

void addWayBack(const Site& site, const Ops& forward, Optimizer optimizer) {
    PassOps& ops = site.space.ops;
    if (site.network.loss != Loss::CrossEntropy) {
        // Such deltas need no sum over the row, so the way back need not wait for the scores.
        ops.gradients.push_back(ops.rows.back());
        ops.rows.pop_back();
        ops.rows.back().flags = (ops.rows.back().flags & ~unsigned{FLAG_NO_SLOPES}) | FLAG_ENDS_IN_LOSS;
    }
    DeltaFlow flow(site);
    for (std::size_t i = forward.size(); i-- > 0;) {
        flow.passBack(i, forward[i]);
    }
    const auto& levels = site.layout.normLevels;
    for (std::size_t i = 1; i < levels.size(); ++i) {
        ops.norm.push_back(makeOp(i == 1 ? OP_SQUARES : OP_SUM, FLAG_STEP_END,
                                  {levels[i].count, 1, levels[i - 1].count}, {levels[i].start, 0, 0},
                                  {levels[i - 1].start, 0, 0}));
    }
    addLearning(site, forward, optimizer);
}

} // namespace epochscope
