#pragma once

#include "engine/model.h"
#include "samples/encoding.h"
#include "training/history.h"

#include <functional>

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

/// Adds up answers, one sample at a time, to all metrics but the loss.
class Tally {
public:
    explicit Tally(const Encoding& encoding) : m_encoding(encoding), m_targets(encoding.targets.size()) {}
    void add(const Samples& samples, std::uint32_t row, std::span<const float> answers);
    [[nodiscard]] Metrics metrics() const;

private:
    struct Sums {
        double errors = 0;
        double squaredErrors = 0;
        double mean = 0;
        double spread = 0; ///< The squares of the distances from the mean.
    };
    const Encoding& m_encoding;
    std::vector<Sums> m_targets;
    double m_rows = 0;
    double m_right = 0;
};

/// Hands out a model's answers for each of the rows, without ever holding those of all.
void forEachAnswer(Model& model, const DeviceSamples& data,
                   const std::function<void(std::uint32_t, std::span<const float>)>& take);

/// Turns a history's measure into the accuracy in percent, or the mean error in the units of a lone target.
double measureScale(const Encoding& encoding);
/// Whether a mean error is in standard deviations, for want of one unit.
bool isMeasureRelative(const Encoding& encoding);
/// The share of wrong answers, or the mean error: less is better.
inline double errorOf(const Reading& reading, bool classifies) {
    return classifies ? 1 - reading.measure : reading.measure;
}

/// The class that a row of `Model::predict` stands for. A single output is the second of two.
unsigned classOf(std::span<const float> answers);
/// The same row as probabilities that add up to 1, whatever the loss.
std::vector<double> probabilitiesOf(std::span<const float> answers);

} // namespace epochscope
