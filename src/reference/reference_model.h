#pragma once

#include "engine/score.h"
#include "network/training_settings.h"
#include "reference/batch_trace.h"
#include "samples/samples.h"

#include <span>

namespace epochscope::reference {

/// The order in which the engine goes through so many rows in an epoch.
Rows epochOrder(std::uint32_t rows, unsigned seed, unsigned epoch);

/// The engine's mathematics as plain loops.
template <class Real> class LoopModel {
public:
    using Values = std::vector<Real>;
    using BatchTrace = Trace<Real>;

    LoopModel(Network network, const TrainingSettings& settings, const std::vector<float>& weights);

    [[nodiscard]] Values& weights() { return m_weights; }
    /// They scale each class's share of the gradient, and leave the loss as it is. None count as 1.
    void setClassWeights(std::vector<float> weights) { m_classWeights = std::move(weights); }

    /// The next step of training on all of `samples`, in the engine's shuffled order.
    Score trainStep(const Samples& samples, double rate);

    /// Scores `rows`. If `gradient` is given they are the next step's batch, and it becomes that of their
    /// mean loss.
    Score score(const Samples& samples, std::span<const std::uint32_t> rows,
                Values* gradient = nullptr) const;

    /// The next step's way through `rows` and back.
    [[nodiscard]] BatchTrace trace(const Samples& samples, std::span<const std::uint32_t> rows,
                                   Values& gradient) const;

    /// A row's class probabilities or outputs.
    [[nodiscard]] std::vector<double> predict(const Samples& samples, std::uint32_t row) const;

    /// The narrowest margin of any ReLU or maximum so far: a device may take a near tie either way.
    [[nodiscard]] double closestTie() const { return m_closestTie; }

private:
    [[nodiscard]] BatchPlace nextPlace(const Samples& samples) const;
    [[nodiscard]] BatchTrace forward(const Samples& samples, std::span<const std::uint32_t> rows,
                                     bool trains) const;
    Score scoreOf(BatchTrace& trace, const Samples& samples, std::span<const std::uint32_t> rows,
                  Values* gradient) const;
    void update(Values gradient, double rate);
    /// Adam's corrections are the same for every weight of a step.
    Real direction(std::size_t weight, Real gradient, Real firstCorrection, Real secondCorrection);

    Network m_network;
    std::vector<Node> m_nodes;
    TrainingSettings m_settings;
    Values m_weights;
    std::vector<float> m_classWeights;
    Values m_firstMoment;
    Values m_secondMoment;
    Rows m_order; ///< Of this epoch.
    std::uint64_t m_step = 0;
    mutable double m_closestTie = 1;
};

/// What the tests hold the engine to, and what the lab times it against.
using ReferenceModel = LoopModel<double>;
using PlainModel = LoopModel<float>;

} // namespace epochscope::reference
