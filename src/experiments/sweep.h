#pragma once

#include "engine/backend.h"
#include "experiments/sweep_plan.h"

namespace epochscope {

/// Trains all that is left of a sweep, as many runs at once as suit the device, and keeps them in the
/// project. If `progress` throws, they are saved as they stand and a later call goes on from there.
void runSweep(Backend& backend, const Path& project, std::int64_t sweep, DataShelf& shelf,
              const Progress& progress);

std::vector<RunSummary> runsOfSweep(const Path& project, std::int64_t sweep);

} // namespace epochscope
