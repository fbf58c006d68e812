#pragma once

#include "engine/device_samples.h"
#include "opencl/api.h"

namespace epochscope {

struct DeviceSamples::Buffers {
    cl::Buffer inputs;
    cl::Buffer targets; ///< Null if the targets are unknown.
    cl::Buffer rows;
};

} // namespace epochscope
