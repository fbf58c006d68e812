#pragma once

#include "engine/backend.h"
#include "samples/dataset.h"
#include "training/burst_sizer.h"
#include "training/cadence.h"
#include "training/history.h"

namespace epochscope {

/// One network learning one data set, from its first weights to its last epoch.
class Run {
public:
    Run(Backend& backend, std::shared_ptr<const Dataset> dataset, const Network& network,
        TrainingSettings settings);

    /// Takes one burst of at most `maxSteps`. How a run is cut into bursts changes no result.
    void advance(std::uint64_t maxSteps = UINT64_MAX);

    /// Takes over the live settings of `wanted`, from the next step on.
    void retune(const TrainingSettings& wanted);
    /// Goes on with the same weights on another device. If that fails, nothing changes.
    void moveTo(Backend& backend);
    /// Goes on from a saved state.
    void restore(const ModelState& state, History history);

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
        return isOver() ? m_keptStep : std::nullopt;
    }
    [[nodiscard]] double seconds() const { return m_seconds; }
    [[nodiscard]] const History& history() const { return m_history; }
    [[nodiscard]] const TrainingSettings& settings() const { return m_placed.model->settings(); }
    [[nodiscard]] const Dataset& dataset() const { return *m_dataset; }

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

    [[nodiscard]] Placed place(Backend& backend, const Network& network, TrainingSettings settings) const;
    void considerSpecializing();
    [[nodiscard]] bool isCheapToScore() const;
    HistoryPoint measure(bool validates);
    void record(bool validates);
    void keepBest(const Reading& validation);
    void fail(std::uint64_t atStep);
    void markEdit(const std::string& key, const std::string& value);

    std::shared_ptr<const Dataset> m_dataset;
    Placed m_placed;
    Cadence m_cadence;
    BurstSizer m_bursts;
    History m_history;
    Score m_sinceLastPoint;
    double m_seconds = 0;
    std::string m_failure;
    std::optional<std::pair<Reading, ModelState>> m_best;
    std::optional<std::uint64_t> m_keptStep;
};

} // namespace epochscope
