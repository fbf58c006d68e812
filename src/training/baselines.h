#pragma once

#include "training/metrics.h"
#include "training/run.h"

namespace epochscope {

/// Something simple that a network ought to beat.
struct Baseline {
    std::string name;
    Metrics metrics; ///< Without a loss. On the validation part if there is one, else on the training part.
};

/// Always the commonest class of the training part, or its mean.
std::vector<float> plainAnswer(const Dataset& dataset);
Baseline plainBaseline(const Dataset& dataset);
/// A network without hidden layers on the same inputs, trained within a few seconds' work.
Baseline linearBaseline(Backend& backend, const Run& run);
TrainingSettings linearSettings(const Run& run);
/// The best linear squeeze into `size` numbers and back. Nothing for samples of more than 2,048 values.
std::optional<Baseline> principalComponents(const Dataset& dataset, unsigned size);
/// The plain one, and the linear one or for a replicator the principal components.
std::vector<Baseline> baselinesOf(Backend& backend, const Run& run);

inline const Rows& judgedRows(const Dataset& dataset) {
    return dataset.split.validation.empty() ? dataset.split.training : dataset.split.validation;
}

/// A replicator's narrowest hidden layer of neurons, whose outputs are its code.
std::optional<std::size_t> codeLayerOf(const Network& network);

} // namespace epochscope
