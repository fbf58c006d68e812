#pragma once

#include "network/training_settings.h"

namespace epochscope {

/// How much of the learning rate is used at `step`, counted from 0, in a run of `totalSteps`.
double shareOfRate(RateSchedule schedule, std::uint64_t step, std::uint64_t totalSteps);
inline double rateAt(const TrainingSettings& settings, std::uint64_t step, std::uint64_t totalSteps) {
    return settings.rate * shareOfRate(settings.schedule, step, totalSteps);
}

} // namespace epochscope
