#pragma once

#include "engine/backend.h"
#include "network/json.h"

namespace epochscope {

/// A network to time, on random samples.
struct Workload {
    Network network;
    TrainingSettings settings;
    std::uint32_t rows = 0;
};

/// One entry of a workloads file. Throws an InputError if it is malformed.
Workload readWorkload(const Json& json);

/// Microseconds that `train` takes for a step: the median of five stretches.
double timeStep(Backend& backend, const Workload& workload, Schedule schedule = Schedule::Automatic);

/// The same in a fifth of the time, and without building a program for this network alone.
double timeStepBriefly(Backend& backend, const Workload& workload);

/// The stages of a step, each in a launch of its own. The backend must profile.
std::vector<StageTime> timeStages(Backend& backend, const Workload& workload);

} // namespace epochscope
