#include "opencl/queue.h"

#include "network/input_error.h"
#include "network/text.h"

#include <fmt/core.h>

namespace epochscope::opencl {

Queue::Queue(Device opened, bool times) : device(std::move(opened)) {
    const cl::Device handle(device.id, true);
    cl_int status = CL_SUCCESS;
    context = cl::Context(handle, nullptr, nullptr, nullptr, &status);
    check(status, "opening " + device.name);
    commands = cl::CommandQueue(context, handle, times ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    check(status, "opening " + device.name);
}

void Queue::expectRoom(std::uint64_t bytes, std::string_view what, std::string_view remedy) const {
    // Kernels address a buffer with 32-bit counts of floats.
    const std::uint64_t limit = std::min<std::uint64_t>(device.largestBuffer, 0xffffffffULL * sizeof(float));
    if (bytes > limit) {
        throw InputError(
            fmt::format("{} needs {} of memory in one piece, but the driver of {} allows at most {}. {}",
                        what, bytesText(bytes), device.name, bytesText(limit), remedy));
    }
}

cl::Buffer Queue::share(const void* data, std::size_t bytes) const {
    const bool inPlace = device.type == DeviceType::Cpu;
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_ONLY | (inPlace ? CL_MEM_USE_HOST_PTR : 0), bytes,
                      inPlace ? const_cast<void*>(data) : nullptr, &status);
    // With CL_MEM_COPY_HOST_PTR, NVIDIA's driver would hold a second copy on the host until the first launch.
    if (status == CL_SUCCESS && !inPlace) {
        status = commands.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, data);
    }
    check(status, "copying data to the device");
    return buffer;
}

} // namespace epochscope::opencl
