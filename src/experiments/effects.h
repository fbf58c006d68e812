#pragma once

#include "project/comparison.h"
#include "training/plot.h"

namespace epochscope {

/// For each setting that differs among runs on the same samples: each run's validation score against it,
/// and the median at each value.
std::vector<Plot> effectsOf(const Comparison& comparison);

/// The middle of the runs' validation curves, and their band.
struct BandPoint {
    double epoch = 0;
    double seconds = 0;
    Band band;
};
std::vector<BandPoint> bandedCurveOf(std::span<const RunSummary* const> runs, bool isOfLoss);

} // namespace epochscope
