#pragma once

#include "engine/arena.h"
#include "engine/step_reading.h"
#include "engine/workspace.h"
#include "network/training_settings.h"

#include <set>

namespace epochscope {

/// An array of partial sums on the way to the gradient's norm.
struct SumLevel {
    unsigned start = 0;
    unsigned count = 0;
};

/// Where everything lies in a model's one buffer, in floats, and the ops that work on it.
/// Offsets are meaningless if `bytes()` is more than a buffer can hold.
struct MemoryLayout {
    /// Throws an InputError if the network cannot train with such a batch.
    MemoryLayout(const Network& network, const TrainingSettings& settings, const Variant& variant,
                 Use use = Use::Training);

    [[nodiscard]] std::uint64_t bytes() const { return arena.floats() * sizeof(float); }
    /// All that a training step works on, but for its passes, picks and scores.
    [[nodiscard]] Stretch workingStretch() const { return {stateStart, training.opsStart - stateStart}; }
    /// The training ops, with the flags that follow from live settings, and without those that would change a
    /// frozen layer.
    [[nodiscard]] PassOps trainingOps(const TrainingSettings& settings,
                                      const std::set<std::size_t>& frozenLayers = {}) const;

    std::vector<Node> nodes;
    std::vector<WeightBlock> weights; ///< For each node.
    unsigned stateStart = 0;
    unsigned stateStride = 0;
    bool storesGradient = false;      ///< For clipping, for a batch of several passes, or to be read.
    std::vector<SumLevel> normLevels; ///< From the gradient itself down to one number. Only for clipping.
    Workspace training;
    Workspace inference;
    std::optional<Workspace> inspection; ///< For a few images, with every tensor kept.
    unsigned classWeights = 0;           ///< 0 unless classes have weights.
    unsigned picks = 0;
    unsigned scores = 0;
    unsigned arrivals = 0; ///< Just before the totals, to be read with them.
    unsigned totals = 0;
    Arena arena;

private:
    void reserveWeights(const std::vector<Tensor>& tensors, const Variant& variant, bool clips);
};

/// Of the live settings, ops depend only on these flags.
unsigned liveFlags(const TrainingSettings& settings);

} // namespace epochscope
