#pragma once

#include "engine/score.h"
#include "network/training_settings.h"
#include "samples/samples.h"

#include <span>

namespace epochscope::reference {

/// The engine's mathematics as plain loops in double precision, one sample at a time.
class ReferenceModel {
public:
    ReferenceModel(Network network, const TrainingSettings& settings, const std::vector<float>& weights);

    [[nodiscard]] std::vector<double>& weights() { return m_weights; }

    /// The next step of training on all of `samples`, in the engine's shuffled order.
    Score trainStep(const Samples& samples, double rate);

    /// Scores `rows`. If `gradient` is given, it becomes that of their mean loss.
    Score score(const Samples& samples, std::span<const std::uint32_t> rows,
                std::vector<double>* gradient = nullptr) const;

    /// A row's class probabilities or outputs.
    [[nodiscard]] std::vector<double> predict(const Samples& samples, std::uint32_t row) const;

    /// The smallest size of any sum that a ReLU has seen: a device may take a near tie either way.
    [[nodiscard]] double closestTie() const { return m_closestTie; }

private:
    struct Trace {
        std::vector<std::vector<double>> values; ///< The inputs, then each layer's outputs.
        std::vector<std::vector<double>> slopes;
    };

    [[nodiscard]] Trace forward(const Samples& samples, std::uint32_t row) const;
    void backward(const Trace& trace, std::vector<double> derivatives, double share,
                  std::vector<double>& gradient) const;
    void update(std::vector<double> gradient, double rate);
    double direction(std::size_t weight, double gradient);

    Network m_network;
    TrainingSettings m_settings;
    std::vector<double> m_weights;
    std::vector<double> m_firstMoment;
    std::vector<double> m_secondMoment;
    std::uint64_t m_step = 0;
    mutable double m_closestTie = 1;
};

} // namespace epochscope::reference
