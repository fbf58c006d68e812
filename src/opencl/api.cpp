#include "opencl/api.h"

#include "opencl/device_error.h"

#include <fmt/core.h>

namespace epochscope::opencl {
namespace {

const char* explain(cl_int status) {
    switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "The device ran out of memory. Use a smaller network or batch, close other programs, or pick "
               "another device.";
    case CL_OUT_OF_HOST_MEMORY:
        return "The computer ran out of memory. Use a smaller network or close other programs.";
    case CL_OUT_OF_RESOURCES:
        return "The device ran out of resources or was reset. Use a smaller network or batch, or pick "
               "another device.";
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_DEVICE_NOT_FOUND:
    case CL_INVALID_DEVICE:
        return "The device is busy or gone. Close other programs that use it, or pick another device.";
    case CL_COMPILER_NOT_AVAILABLE:
        return "The driver has no OpenCL compiler. Install the vendor's complete driver, or pick another "
               "device.";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return "The device does not allow work-groups of this size.";
    default:
        return "The driver refused. Update it, or pick another device.";
    }
}

} // namespace

void check(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) {
        throw DeviceError(fmt::format("OpenCL error {} while {}. {}", status, action, explain(status)));
    }
}

} // namespace epochscope::opencl
