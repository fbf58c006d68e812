#pragma once

#include "opencl/devices.h"
#include "opencl/program_cache.h"

namespace epochscope::test {

/// The best device there is, so that the same tests cover a GPU where there is one.
const Device& device();

/// Shared by all test programs, in the system's temporary folder.
ProgramCache programCache();

} // namespace epochscope::test
