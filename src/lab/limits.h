#pragma once

#include "network/training_settings.h"
#include "opencl/devices.h"
#include "opencl/program_cache.h"

namespace epochscope::lab {

/// Rates are by the second, and times in seconds. A multiply-add is two operations.
struct Limits {
    double flops = 0;
    double tensorFlops = 0; ///< 0 without tensor cores.
    double bandwidth = 0;   ///< Bytes read and written by a copy on the device.
    double upload = 0;
    double download = 0;
    double launch = 0; ///< One of many, back to back.
    double launchAndWait = 0;
};

/// Takes about two seconds. Tensor cores are measured in bf16 if that is asked for, else in tf32.
Limits measureLimits(const Device& device, const ProgramCache& cache, Precision precision = Precision::Tf32);

} // namespace epochscope::lab
