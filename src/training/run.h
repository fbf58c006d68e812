#pragma once

#include "engine/backend.h"
#include "samples/dataset.h"
#include "training/burst_sizer.h"
#include "training/cadence.h"
#include "training/run_state.h"
#include "training/stopwatch.h"

namespace epochscope {

/// One network learning one data set, from its first weights to its last epoch.
class Run {
public:
    /// Without `firstWeights`, the settings decide them.
    Run(Backend& backend, const std::shared_ptr<const Dataset>& dataset, const Network& network,
        TrainingSettings settings, std::vector<float> firstWeights = {});

    /// Runs that share their launches, and so advance only together. Each ends on the weights that it would
    /// have alone. Their settings must be able to `flockTogether`.
    static std::vector<Run> flock(Backend& backend, const std::shared_ptr<const Dataset>& dataset,
                                  const Network& network, std::vector<TrainingSettings> settings);
    /// All runs of a flock in their order, or any one run.
    using Flock = std::span<Run* const>;
    static void advance(Flock flock, std::uint64_t maxSteps = UINT64_MAX);

    /// Takes one burst of at most `maxSteps`. How a run is cut into bursts changes no result.
    void advance(std::uint64_t maxSteps = UINT64_MAX) { advance(std::array{this}, maxSteps); }

    /// Takes over the live settings of `wanted`, from the next step on.
    void retune(const TrainingSettings& wanted);
    /// Goes on with the same weights on another device. If that fails, nothing changes.
    void moveTo(Backend& backend);
    [[nodiscard]] RunState state() const;
    void restore(const RunState& state);

    /// Notes in the history what holds from now on.
    void markEdit(const std::string& key, const std::string& value);

    // Changes by hand. Each is marked in the history.
    /// Weights by their place. Those of a neuron that is off take effect once it is on.
    void setWeights(const std::map<std::uint64_t, float>& weights);
    /// Switched on again, it has the weights that it had.
    void switchNeuron(Neuron neuron, bool on);
    void setFrozen(std::size_t layer, bool frozen);
    /// Goes on with other samples of the same kind. `batch` is the one wanted, whatever their number.
    void changeData(Backend& backend, std::shared_ptr<const Dataset> dataset, unsigned batch);
    /// Adds a point to the history that shows what such changes did.
    void remeasure();
    [[nodiscard]] const Switches& switches() const { return m_switches; }
    /// Grows whenever the weights or the data change.
    [[nodiscard]] std::uint64_t revision() const { return step() + m_changesByHand; }

    /// Scores the weights as they are, on the validation part and a spread of the training part.
    [[nodiscard]] HistoryPoint score() const;
    /// Where the run stands between two points of its history, if that is cheap to measure.
    std::optional<HistoryPoint> peek();

    [[nodiscard]] bool isOver() const { return step() >= totalSteps() || diverged(); }
    [[nodiscard]] bool diverged() const { return !m_failure.empty(); }
    /// Why it diverged, and what to try.
    [[nodiscard]] const std::string& failure() const { return m_failure; }

    [[nodiscard]] std::uint64_t step() const { return m_placed.model->step(); }
    [[nodiscard]] std::uint64_t stepsInEpoch() const;
    [[nodiscard]] std::uint64_t totalSteps() const { return stepsInEpoch() * settings().epochs; }
    [[nodiscard]] std::uint64_t samplesSeen() const;
    /// The step whose weights a finished run went back to, if it did.
    [[nodiscard]] std::optional<std::uint64_t> keptStep() const {
        return isOver() && m_wentBack ? std::optional(m_best.value().step) : std::nullopt;
    }
    [[nodiscard]] double seconds() const { return m_seconds; }
    /// Without scoring, and without the time before it was restored.
    [[nodiscard]] double secondsInSteps() const { return m_secondsInSteps; }
    [[nodiscard]] const History& history() const { return m_history; }
    [[nodiscard]] const TrainingSettings& settings() const { return m_placed.model->settings(); }
    [[nodiscard]] const Dataset& dataset() const { return *m_dataset; }

    [[nodiscard]] const std::shared_ptr<const Dataset>& sharedDataset() const { return m_dataset; }
    [[nodiscard]] Model& model() const { return *m_placed.model; }
    [[nodiscard]] const DeviceSamples& trainingPart() const { return m_placed.training; }
    [[nodiscard]] const std::optional<DeviceSamples>& validationPart() const { return m_placed.validation; }

private:
    /// All that lives on the device.
    struct Placed {
        std::unique_ptr<Model> model;
        DeviceSamples training;
        DeviceSamples probe; ///< The training part, or a spread of it that is quick to score.
        std::optional<DeviceSamples> validation;
    };

    Run(std::shared_ptr<const Dataset> dataset, Placed placed);
    static std::vector<Placed> place(Backend& backend, const Dataset& dataset, const Network& network,
                                     std::vector<TrainingSettings> settings);
    void start(std::vector<float> firstWeights);
    [[nodiscard]] Cadence cadence() const;
    void considerSpecializing();
    [[nodiscard]] bool isCheapToScore() const;
    static std::vector<HistoryPoint> measure(std::span<const Run* const> flock, bool validates,
                                             bool exact = false);
    [[nodiscard]] HistoryPoint measure(bool validates, bool exact = false) const {
        return measure(std::array{this}, validates, exact).front();
    }
    void addScores(std::span<const Score> scores);
    void replace(Backend& backend, const TrainingSettings& settings);
    void rewriteWeights(const std::map<std::uint64_t, float>& weights);
    void markChangeByHand(const std::string& key, const std::string& value);
    static void record(Flock flock, bool validates);
    void record(const HistoryPoint& point);
    void keepBest(const Reading& validation);
    void fail(std::uint64_t atStep);

    std::shared_ptr<const Dataset> m_dataset;
    Placed m_placed;
    Cadence m_cadence;
    BurstSizer m_bursts;
    History m_history;
    Score m_sinceLastPoint;
    double m_seconds = 0;
    std::string m_failure;
    double m_secondsInSteps = 0;
    std::optional<Best> m_best; ///< Its state is set aside in the model.
    bool m_wentBack = false;
    Switches m_switches;
    std::uint64_t m_changesByHand = 0;
    Stopwatch m_sinceChangeByHand;
};

/// For each class, weights that average 1 over the training part and add up to the same for each class.
/// Empty unless the settings ask for them.
std::vector<float> classWeightsFor(const Dataset& dataset, const TrainingSettings& settings);

} // namespace epochscope
