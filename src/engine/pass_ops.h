#pragma once

#include "shared/records.h"

#include <array>
#include <vector>

namespace epochscope {

using Ops = std::vector<records::Op>;

/// What one pass computes, before anything is decided about who computes it.
struct PassOps {
    Ops gathers;   ///< Independent of each other.
    Ops rows;      ///< In order: forward, the loss and back.
    Ops gradients; ///< Independent of each other. The scoring is among them if nothing waits for it.
    Ops merges;    ///< Independent of each other: they add up the gradients that came in slices.
    Ops norm;      ///< In order, at the end of a step.
    Ops updates;   ///< Independent of each other, at the end of a step.

    [[nodiscard]] std::array<Ops*, 6> lists() {
        return {&gathers, &rows, &gradients, &merges, &norm, &updates};
    }
};

struct OpSize {
    unsigned rows = 0;
    unsigned columns = 0;
    unsigned depth = 0;
};

inline records::Op makeOp(records::OpKind kind, unsigned flags, OpSize size, records::Matrix out,
                          records::Matrix a = {}, records::Matrix b = {}) {
    records::Op op{};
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

inline unsigned flagIf(bool wanted, records::OpFlag flag) {
    return wanted ? unsigned{flag} : 0U;
}

inline bool isProduct(const records::Op& op) {
    return op.kind == records::OP_FORWARD ||
           (op.kind >= records::OP_BACKWARD && op.kind <= records::OP_GRADIENT);
}

inline bool hasWindows(const records::Op& op) {
    return (op.flags & records::FLAG_WINDOWS) != 0;
}

/// A product for one sample, deep enough for the kernels in thin.cl.
inline bool isThin(const records::Op& op) {
    const bool forward = op.kind == records::OP_FORWARD;
    return isProduct(op) && op.kind != records::OP_BACKWARD && !hasWindows(op) &&
           (forward ? op.rows : op.depth) == 1 && (forward ? op.depth : op.rows) >= 128;
}

inline bool isReduction(const records::Op& op) {
    return op.kind >= records::OP_MOMENTS;
}

/// Works on each value of a tensor, or on each pool's window.
inline bool isElementwise(const records::Op& op) {
    return op.kind >= records::OP_POOL && !isReduction(op);
}

/// Whether each row of its result is one sample's, and needs only that sample's row of the op before it.
inline bool staysInRows(const records::Op& op) {
    return !hasWindows(op) && !isReduction(op) && !isThin(op);
}

} // namespace epochscope
