#pragma once

#include "network/training_settings.h"

namespace epochscope {

/// The learning rate of `step`, counted from 0, in a run of `totalSteps`.
double rateAt(const TrainingSettings& settings, std::uint64_t step, std::uint64_t totalSteps);

} // namespace epochscope
