#pragma once

#include "network/network.h"

#include <vector>

// Activations and losses as textbooks write them.
namespace epochscope::reference {

template <class Real> struct Activated {
    Real value;
    Real slope;
};

template <class Real> Activated<Real> activate(Activation activation, Real sum);

/// What the outputs stand for: probabilities under a cross-entropy, else themselves.
std::vector<double> answersOf(Loss loss, std::vector<double> outputs);

struct RowLoss {
    double loss = 0;
    std::vector<double> derivatives; ///< By each output.
};

RowLoss lossOf(Loss loss, const std::vector<double>& outputs, const std::vector<double>& targets);

} // namespace epochscope::reference
