#pragma once

#include "network/nodes.h"

#include <span>

namespace epochscope::reference {

using Values = std::vector<double>;

/// Where a training batch stands in a run, which decides its random choices.
struct BatchPlace {
    unsigned seed = 0;
    unsigned epoch = 0;
    unsigned position = 0;
};

/// One batch on its way through the nodes and back. Values are stored sample after sample.
template <class Real> class Trace {
public:
    using Values = std::vector<Real>;

    /// Goes forward. Without a place it infers: nothing drops out, and norms use their running figures.
    Trace(const std::vector<Node>& nodes, const Values& weights, Values inputs,
          std::optional<BatchPlace> place);

    [[nodiscard]] const Values& outputs() const { return m_values.back(); }
    /// The narrowest margin by which a ReLU or a maximum was decided.
    [[nodiscard]] double closestTie() const { return m_closestTie; }

    /// The gradient of the weights, from the loss's derivative by each output.
    [[nodiscard]] Values gradient(Values derivatives);
    /// For each tensor. Deltas are known after `gradient`.
    [[nodiscard]] const std::vector<Values>& sums() const { return m_sums; }
    [[nodiscard]] const std::vector<Values>& values() const { return m_values; }
    [[nodiscard]] const std::vector<Values>& slopes() const { return m_slopes; }
    [[nodiscard]] const std::vector<Values>& deltas() const { return m_deltas; }
    /// Moves the norms' running figures in `weights` towards this batch's.
    void track(Values& weights) const;

private:
    struct Moments {
        double mean = 0;
        double variance = 0;
    };

    [[nodiscard]] Values sumsOf(std::size_t index);
    [[nodiscard]] Values pooled(const Node& node);
    [[nodiscard]] Moments batchMoments(const Node& norm, unsigned channel) const;
    [[nodiscard]] double dropoutFactor(std::size_t index, std::size_t value) const;
    void forEachConnection(const Node& node, const auto& visit) const;
    void forEachOffset(const Node& node, const auto& visit) const;
    void forEachWindow(const Node& node, const auto& visit) const;
    void passBack(std::size_t index, const Values& deltas, Values& byInput, Values& gradient) const;
    void passBackNorm(const Node& norm, const Values& deltas, Values& byInput, Values& gradient) const;

    const std::vector<Node>& m_nodes;
    const Values& m_weights;
    std::optional<BatchPlace> m_place;
    std::size_t m_rows;
    std::vector<Values> m_values; ///< For each tensor.
    std::vector<Values> m_sums;
    std::vector<Values> m_slopes;
    std::vector<Values> m_deltas;
    double m_closestTie = 1;
};

using BatchTrace = Trace<double>;

} // namespace epochscope::reference
