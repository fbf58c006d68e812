#pragma once

#include "network/training_settings.h"
#include "shared/records.h"

#include <vector>

namespace epochscope {

/// The matrices that one pass of rows goes through.
struct Workspace {
    unsigned rows = 0;
    unsigned maxPasses = 0; ///< In one burst.
    records::Matrix targets{};
    std::vector<records::Matrix> values; ///< The inputs, then each layer's outputs.
    std::vector<records::Matrix> deltas; ///< For each layer. Inference has only the last, for its answers.
};

/// An array of partial sums on the way to the gradient's norm.
struct SumLevel {
    unsigned start = 0;
    unsigned count = 0;
};

/// Where everything lies in a model's one buffer, in floats. The same for every device.
/// Offsets are meaningless if `bytes()` is more than a buffer can hold.
struct MemoryLayout {
    MemoryLayout(const Network& network, const TrainingSettings& settings);

    [[nodiscard]] std::uint64_t bytes() const { return floats * sizeof(float); }

    Workspace training;
    Workspace inference;
    bool storesGradient = false; ///< For clipping, or for a batch of several passes.
    std::vector<records::Matrix> weights;
    unsigned stateStride = 0;
    std::vector<SumLevel> normLevels; ///< From the gradient itself down to one number. Only for clipping.
    unsigned picks = 0;
    unsigned scores = 0;
    unsigned arrivals = 0; ///< Just before the totals, to be read with them.
    unsigned totals = 0;
    unsigned trainingOps = 0;
    unsigned inferenceOps = 0;
    std::uint64_t floats = 0;

private:
    unsigned reserve(std::uint64_t count);
    records::Matrix reserveMatrix(unsigned rows, unsigned columns, bool doubled = false);
    Workspace reserveWorkspace(const Network& network, unsigned rows, bool trains);
};

} // namespace epochscope
