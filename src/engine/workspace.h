#pragma once

#include "engine/pass_ops.h"
#include "engine/window_tables.h"

#include <functional>

namespace epochscope {

/// A node's weights. Their rows are spaced as the columns of the values that they meet are.
struct WeightBlock {
    records::Matrix matrix{};
    unsigned rows = 0;
    Spacing spacing;
};

/// A stretch of a model's buffer, in floats.
struct Stretch {
    unsigned start = 0;
    unsigned floats = 0;
};

/// The memory that one pass of rows goes through, and the ops that take it through.
struct Workspace {
    /// Made only once the memory is known to fit.
    struct Table {
        unsigned start = 0;
        std::function<WindowTable()> make;
    };

    /// What a step would otherwise overwrite, or never store, on its way to a tensor.
    struct Kept {
        records::Matrix sums{};
        records::Matrix activations{};
        records::Matrix slopes{};
        records::Matrix moments{}; ///< A norm's sums over the batch.
    };

    unsigned rows = 0;
    unsigned maxPasses = 0; ///< In one burst.
    std::vector<Tensor> tensors;
    records::Matrix targets{};
    std::vector<records::Matrix> values; ///< For each tensor.
    std::vector<records::Matrix> deltas; ///< Inference has only the last, for its answers.
    std::vector<Kept> kept; ///< For each tensor, in a model that is there to be read. Else empty.
    std::vector<Table> tables;
    PassOps ops;
    unsigned opsStart = 0; ///< Where the planned ops are kept.
};

} // namespace epochscope
