#pragma once

// OpenCL 1.2 is all that every vendor has.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <string_view>

namespace epochscope::opencl {

/// Throws a DeviceError in words unless `status` is success. `action` completes "while …".
void check(cl_int status, std::string_view action);

} // namespace epochscope::opencl
