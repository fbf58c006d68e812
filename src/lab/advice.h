#pragma once

#include "lab/parts.h"

namespace epochscope::lab {

struct FasterDevice {
    std::size_t device = 0;
    double factor = 0;
};

/// The fastest device, if it takes at most half the time of `current`. A time of 0 is unknown.
std::optional<FasterDevice> muchFaster(const std::vector<double>& stepTimes, std::size_t current);

/// Tries a few steps on each device. `knownSeconds` is a step of the run itself on the current one,
/// or 0: that run may slow the trial down, and must not make its own device look bad.
std::optional<FasterDevice> findFasterDevice(const Bench& bench, std::size_t current, Workload workload,
                                             double knownSeconds);

} // namespace epochscope::lab
