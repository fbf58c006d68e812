#pragma once

#include "training/baselines.h"
#include "training/plot.h"

namespace epochscope {

struct ClassScore {
    std::uint32_t samples = 0;
    std::optional<double> precision; ///< Unset if it was never the answer.
    std::optional<double> recall;    ///< Unset if it has no sample.
};

/// How good a model is on its validation part, or for want of one on its training part.
struct Judgement {
    static constexpr std::size_t mostCurves = 6;

    Metrics metrics;
    std::uint32_t samples = 0;
    std::vector<ClassScore> classes;
    /// ROC, precision and recall, and calibration; or predicted against actual, and residuals.
    std::vector<Plot> curves;
};

/// `names` are those of the classes. It looks at no more than `most` samples, evenly spread.
Judgement judge(const Run& run, const std::vector<std::string>& names, std::size_t most = SIZE_MAX);

/// How much worse the model gets when each column, or each region of an image, is shuffled. The worst
/// comes first. It spends about `work` multiply-adds. Empty for a replicator.
std::vector<Entry> importanceOfInputs(Backend& backend, const Run& run, double work);

/// "91.2%" or "0.0312": the accuracy or the mean error.
std::string figureText(const Metrics& metrics);
/// The network beside its baselines.
Plot baselinePlot(const Metrics& network, const std::vector<Baseline>& baselines);

} // namespace epochscope
