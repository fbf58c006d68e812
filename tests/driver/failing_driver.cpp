#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <string>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's names vary by version.
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* items, const size_t* group,
                                         cl_uint waits, const cl_event* waitedFor, cl_event* event) {
    static std::atomic<long> left = std::stol(std::getenv("LAUNCHES_BEFORE_FAILURE"));
    static auto* const real =
        reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    return --left < 0 ? CL_OUT_OF_RESOURCES
                      : real(queue, kernel, dimensions, offset, items, group, waits, waitedFor, event);
}
