#pragma once

#include "network/network.h"

#include <vector>

// Activations and losses as textbooks write them.
namespace epochscope::reference {

struct Activated {
    double value;
    double slope;
};

Activated activate(Activation activation, double sum);

/// What the outputs stand for: probabilities under a cross-entropy, else themselves.
std::vector<double> answersOf(Loss loss, std::vector<double> outputs);

struct RowLoss {
    double loss = 0;
    std::vector<double> derivatives; ///< By each output.
};

RowLoss lossOf(Loss loss, const std::vector<double>& outputs, const std::vector<double>& targets);

} // namespace epochscope::reference
