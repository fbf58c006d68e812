#pragma once

#include "engine/model.h"
#include "samples/encoding.h"

namespace epochscope {

/// How a model does on some samples, in the user's own units.
struct Metrics {
    double loss = 0;
    std::optional<double> accuracy;
    // For regression. With several targets each is the mean over them.
    std::optional<double> meanAbsoluteError;
    std::optional<double> rootMeanSquaredError;
    std::optional<double> rSquared; ///< This and the next are unset if a target never varies.
    std::optional<double> errorOverDeviation;
};

Metrics measureMetrics(Model& model, const DeviceSamples& data, const Encoding& encoding);

/// The class that a row of `Model::predict` stands for. A single output is the second of two.
unsigned classOf(std::span<const float> answers);
/// The same row as probabilities that add up to 1, whatever the loss.
std::vector<double> probabilitiesOf(std::span<const float> answers);

/// Counts of samples, a row for each true class and a column for each predicted one.
std::vector<std::uint32_t> confusionMatrix(Model& model, const DeviceSamples& data, std::size_t classes);

} // namespace epochscope
