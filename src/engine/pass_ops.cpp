#include "engine/pass_ops.h"

namespace epochscope {
namespace {

using namespace records;

struct Size {
    unsigned rows = 0;
    unsigned columns = 0;
    unsigned depth = 0;
};

Op makeOp(OpKind kind, unsigned flags, Size size, Matrix out, Matrix a = {}, Matrix b = {}) {
    Op op{};
    op.kind = kind;
    op.flags = flags;
    op.rows = size.rows;
    op.columns = size.columns;
    op.depth = size.depth;
    op.out = out;
    op.a = a;
    op.b = b;
    return op;
}

PassOps forwardOps(const Network& network, const MemoryLayout& layout, const Workspace& space,
                   unsigned flags) {
    PassOps ops;
    ops.gathers = {
        makeOp(OP_GATHER_INPUTS, flags, {space.rows, network.inputs}, space.values.front()),
        makeOp(OP_GATHER_TARGETS, flags, {space.rows, network.classifies ? 1 : network.outputs()},
               space.targets),
    };
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
        Op op = makeOp(OP_FORWARD, flags, {space.rows, network.layers[i].units, network.inputsOf(i) + 1},
                       space.values[i + 1], space.values[i], layout.weights[i]);
        op.function = static_cast<unsigned>(network.layers[i].activation);
        op.slopes = space.deltas[i];
        ops.rows.push_back(op);
    }
    Op loss =
        makeOp(OP_LOSS, flags, {space.rows, network.outputs()}, space.deltas.back(), space.values.back());
    for (Op* op : {&ops.rows.back(), &loss}) {
        op->flags |= network.classifies ? unsigned{FLAG_LABELS} : 0U;
        op->loss = static_cast<unsigned>(network.loss);
        op->targets = space.targets;
    }
    ops.rows.push_back(loss);
    return ops;
}

} // namespace

PassOps inferenceOps(const Network& network, const MemoryLayout& layout) {
    return forwardOps(network, layout, layout.inference, FLAG_INFERENCE);
}

unsigned optimizerFlags(const TrainingSettings& settings) {
    const bool momentum = settings.optimizer >= Optimizer::Adam ||
                          (settings.optimizer != Optimizer::RmsProp && settings.momentum > 0);
    return (momentum ? unsigned{FLAG_MOMENTUM} : 0U) |
           (settings.l1 > 0 || settings.l2 > 0 ? unsigned{FLAG_DECAYS} : 0U);
}

PassOps trainingOps(const Network& network, const TrainingSettings& settings, const MemoryLayout& layout) {
    const Workspace& space = layout.training;
    PassOps ops = forwardOps(network, layout, space, 0);
    if (network.loss != Loss::CrossEntropy) {
        // Such deltas need no sum over the row, so the way back need not wait for the scores.
        ops.gradients.push_back(ops.rows.back());
        ops.rows.pop_back();
        ops.rows.back().flags |= FLAG_ENDS_IN_LOSS;
    }
    for (std::size_t i = network.layers.size() - 1; i > 0; --i) {
        ops.rows.push_back(makeOp(OP_BACKWARD, 0, {space.rows, network.inputsOf(i), network.layers[i].units},
                                  space.deltas[i - 1], space.deltas[i], layout.weights[i]));
    }
    for (std::size_t i = 1; i < layout.normLevels.size(); ++i) {
        const SumLevel from = layout.normLevels[i - 1];
        const SumLevel to = layout.normLevels[i];
        ops.norm.push_back(makeOp(i == 1 ? OP_SQUARES : OP_SUM, FLAG_STEP_END, {to.count, 1, from.count},
                                  {to.start, 0, 0}, {from.start, 0, 0}));
    }
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
        Op op = makeOp(layout.storesGradient ? OP_GRADIENT : OP_LEARN, optimizerFlags(settings),
                       {network.inputsOf(i) + 1, network.layers[i].units, space.rows}, layout.weights[i],
                       space.values[i], space.deltas[i]);
        op.function = static_cast<unsigned>(settings.optimizer);
        op.state_stride = layout.stateStride;
        ops.gradients.push_back(op);
        if (layout.storesGradient) {
            op.kind = OP_UPDATE;
            op.flags |= FLAG_STEP_END | (ops.norm.empty() ? 0U : unsigned{FLAG_CLIP});
            op.a = ops.norm.empty() ? Matrix{} : ops.norm.back().out;
            ops.updates.push_back(op);
        }
    }
    return ops;
}

} // namespace epochscope
