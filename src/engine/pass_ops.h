#pragma once

#include "engine/memory_layout.h"

namespace epochscope {

using Ops = std::vector<records::Op>;

/// What one pass computes, before anything is decided about who computes it.
struct PassOps {
    Ops gathers;   ///< Independent of each other.
    Ops rows;      ///< In order. Each row of a result needs only the same row of earlier results.
    Ops gradients; ///< Independent of each other. The scoring is among them if nothing waits for it.
    Ops norm;      ///< In order, at the end of a step.
    Ops updates;   ///< Independent of each other, at the end of a step.
};

/// Of the live settings, ops depend only on these flags.
unsigned optimizerFlags(const TrainingSettings& settings);

PassOps trainingOps(const Network& network, const TrainingSettings& settings, const MemoryLayout& layout);
PassOps inferenceOps(const Network& network, const MemoryLayout& layout);

inline bool isProduct(const records::Op& op) {
    return op.kind == records::OP_FORWARD ||
           (op.kind >= records::OP_BACKWARD && op.kind <= records::OP_GRADIENT);
}

} // namespace epochscope
