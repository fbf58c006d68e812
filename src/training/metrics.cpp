#include "training/metrics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope {
namespace {

void addRegressionMetrics(Metrics& metrics, const std::vector<float>& answers, const DeviceSamples& data,
                          const std::vector<Feature>& targets) {
    const auto rows = static_cast<double>(data.count());
    const double share = 1 / static_cast<double>(targets.size());
    double absolute = 0;
    double rootSquared = 0;
    double explained = 0;
    double relative = 0;
    for (std::size_t target = 0; target < targets.size(); ++target) {
        const auto truth = [&](std::size_t i) -> double {
            return data.samples().targets[data.rows()[i] * targets.size() + target];
        };
        double mean = 0;
        for (std::size_t i = 0; i < data.count(); ++i) {
            mean += truth(i);
        }
        mean /= rows;
        double errors = 0;
        double squares = 0;
        double variance = 0;
        for (std::size_t i = 0; i < data.count(); ++i) {
            const double error = answers[i * targets.size() + target] - truth(i);
            errors += std::abs(error) / rows;
            squares += error * error / rows;
            variance += std::pow(truth(i) - mean, 2) / rows;
        }
        absolute += share * errors * targets[target].deviation;
        rootSquared += share * std::sqrt(squares) * targets[target].deviation;
        explained += share * (1 - squares / variance);
        relative += share * errors / std::sqrt(variance);
    }
    metrics.meanAbsoluteError = absolute;
    metrics.rootMeanSquaredError = rootSquared;
    if (std::isfinite(explained)) {
        metrics.rSquared = explained;
        metrics.errorOverDeviation = relative;
    }
}

} // namespace

Metrics measureMetrics(Model& model, const DeviceSamples& data, const Encoding& encoding) {
    const Score score = model.evaluate(data);
    Metrics metrics;
    metrics.loss = score.loss();
    if (encoding.classifies()) {
        metrics.accuracy = score.measure();
    } else {
        addRegressionMetrics(metrics, model.predict(data), data, encoding.targets);
    }
    return metrics;
}

unsigned classOf(std::span<const float> answers) {
    return static_cast<unsigned>(answers.size() == 1 ? (answers[0] > 0.5F ? 1 : 0)
                                                     : std::ranges::max_element(answers) - answers.begin());
}

std::vector<double> probabilitiesOf(std::span<const float> answers) {
    if (answers.size() == 1) {
        return {1.0 - answers[0], answers[0]};
    }
    std::vector<double> probabilities;
    for (const float answer : answers) {
        probabilities.push_back(std::max(answer, 0.0F));
    }
    const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
    for (double& probability : probabilities) {
        probability = total == 0 ? 1 / static_cast<double>(answers.size()) : probability / total;
    }
    return probabilities;
}

std::vector<std::uint32_t> confusionMatrix(Model& model, const DeviceSamples& data, std::size_t classes) {
    const auto answers = model.predict(data);
    const std::size_t outputs = model.network().outputs();
    std::vector<std::uint32_t> counts(classes * classes);
    for (std::size_t i = 0; i < data.count(); ++i) {
        const auto truth = static_cast<std::size_t>(data.samples().targets[data.rows()[i]]);
        ++counts[truth * classes + classOf(std::span(answers).subspan(i * outputs, outputs))];
    }
    return counts;
}

} // namespace epochscope
