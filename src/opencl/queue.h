#pragma once

#include "opencl/api.h"
#include "opencl/devices.h"

namespace epochscope::opencl {

/// A device opened for use by one thread.
struct Queue {
    /// Only a queue that `times` can tell how long a launch took, which slows launches down.
    explicit Queue(Device opened, bool times = false);

    /// Throws an InputError, saying what is too large and the way out, unless one buffer can hold `bytes`.
    void expectRoom(std::uint64_t bytes, std::string_view what, std::string_view remedy) const;

    /// A buffer for kernels to read. A CPU uses `data` in place, so it must outlive the buffer.
    [[nodiscard]] cl::Buffer share(const void* data, std::size_t bytes) const;

    Device device;
    cl::Context context;
    cl::CommandQueue commands;
};

/// How long the device worked on a finished command of a queue that times.
inline cl_ulong nanosecondsOf(const cl::Event& command) {
    return command.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
           command.getProfilingInfo<CL_PROFILING_COMMAND_START>();
}

} // namespace epochscope::opencl
