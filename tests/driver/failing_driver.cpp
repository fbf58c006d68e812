#include "failing_driver.h"

#include <CL/cl.h>
#include <dlfcn.h>

#include <climits>
#include <string>

std::atomic<long>& launchesBeforeFailure() {
    static const char* const wanted = std::getenv("LAUNCHES_BEFORE_FAILURE");
    static std::atomic<long> left = wanted != nullptr ? std::stol(wanted) : LONG_MAX;
    return left;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names vary by version.
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* items, const size_t* group,
                                         cl_uint waits, const cl_event* waitedFor, cl_event* event) {

    static auto* const real =
        reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    return --launchesBeforeFailure() < 0
               ? CL_OUT_OF_RESOURCES
               : real(queue, kernel, dimensions, offset, items, group, waits, waitedFor, event);
}
