#pragma once

#include "training/baselines.h"
#include "training/census.h"

namespace epochscope {

enum class Ailment : std::uint8_t {
    Divergence,
    RateTooHigh,
    RateTooLow,
    Overfitting,
    Underfitting,
    DeadNeurons,
    SaturatedNeurons,
    VanishingGradients,
    ExplodingGradients,
    NoBetterThanBaseline
};

struct Diagnosis {
    Ailment ailment = Ailment::Divergence;
    std::string finding; ///< One sentence.
    std::string remedy;  ///< A few words for a button, which starts again with the two below.
    std::vector<Layer> hidden;
    TrainingSettings training;
};

/// Says what is wrong with a run, from its history, its validation part and a look inside. It speaks only
/// of what harms the result: idle neurons in a network that does well are no news.
class Doctor {
public:
    /// Lives as long as the run keeps its device and its data.
    Doctor(Backend& backend, const Run& run) : m_backend(backend), m_run(run) {}
    std::optional<Diagnosis> examine();

private:
    [[nodiscard]] Diagnosis diagnosis(Ailment ailment, std::string finding, std::string remedy) const;
    [[nodiscard]] Diagnosis withRate(Ailment ailment, std::string finding, double rate) const;
    [[nodiscard]] std::optional<Diagnosis> lookAtSwings() const;
    [[nodiscard]] std::optional<Diagnosis> lookAtGradients(const Census& census) const;
    [[nodiscard]] std::optional<Diagnosis> lookAtNeurons(const Census& census) const;
    [[nodiscard]] std::optional<Diagnosis> lookAtHeadway() const;
    [[nodiscard]] std::optional<Diagnosis> lookAtValidation() const;
    [[nodiscard]] std::optional<Diagnosis> lookAtSize(double shareLeft) const;
    std::optional<Diagnosis> lookAtBaselines();
    /// How far the weights are from where they started, over their size then.
    [[nodiscard]] double travel() const;
    /// The error as `Metrics` has it, of a reading of the run.
    [[nodiscard]] double errorIn(const Reading& reading) const;

    Backend& m_backend;
    const Run& m_run;
    std::optional<Probe> m_probe;
    std::optional<Baseline> m_plain;
    std::optional<Baseline> m_linear;
    std::optional<double> m_plainError; ///< As a history measures it.
};

} // namespace epochscope
