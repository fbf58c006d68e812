#pragma once

#include "opencl/api.h"
#include "opencl/devices.h"
#include "opencl/program_cache.h"

namespace epochscope::opencl {

/// Builds `source`, or loads what was built before. Throws a DeviceError with the compiler's words.
cl::Program buildProgram(const cl::Context& context, const Device& device, const std::string& source,
                         const ProgramCache& cache);

bool isCached(const Device& device, const std::string& source, const ProgramCache& cache);

} // namespace epochscope::opencl
