#pragma once

#include "training/run.h"

namespace epochscope {

/// A run's next step, taken on a copy in fp32, with one sample's numbers kept.
struct StepTrace {
    Network network;
    std::vector<Node> nodes;
    TrainingSettings settings;
    std::set<std::size_t> frozenLayers;
    double rate = 0; ///< As the schedule has it at this step.

    Rows batch;          ///< Rows of the data set. Fewer than the run's own if those would not fit.
    unsigned chosen = 0; ///< Which of them the numbers are for.
    bool isRunsOwnBatch = true;
    std::vector<float> targets; ///< The sample's, one for each output.
    double classWeight = 1;
    double loss = 0; ///< The sample's.

    std::vector<TensorReading> tensors;
    std::vector<float> gradient; ///< Of the batch's mean loss.
    ModelState before;
    ModelState after;

    [[nodiscard]] bool hasLiveSettings(TrainingSettings other) const {
        other.batch = settings.batch;
        other.precision = settings.precision;
        return other == settings;
    }
};

/// The batch's mean loss with one weight a little lower and a little higher.
struct Nudge {
    double by = 0;
    double lossBelow = 0;
    double lossAbove = 0;

    [[nodiscard]] double slope() const { return (lossAbove - lossBelow) / (2 * by); }
};

/// Which of a training part's `rows` are in the batch of a step.
Rows placesOfBatch(std::uint32_t rows, const TrainingSettings& settings, std::uint64_t step);

/// Looks inside a run without touching it. Lives as long as the run keeps its device and its data.
class Probe {
public:
    Probe(Backend& backend, const Run& run);

    /// A training row that is not in the next batch takes the place of its first.
    StepTrace trace(std::optional<std::uint32_t> row = {});
    /// In the batch of `trace`, which must be the latest.
    Nudge nudge(const StepTrace& trace, std::uint64_t weight);

private:
    [[nodiscard]] double classWeightOf(std::uint32_t row) const;
    void takeStep(const ModelState& from, double rate);

    const Run& m_run;
    std::unique_ptr<Model> m_copy;
    std::vector<float> m_classWeights;
    DeviceSamples m_samples;
};

} // namespace epochscope
