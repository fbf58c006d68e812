#pragma once

#include "engine/device_memory.h"

namespace epochscope {

/// A kernel whose first two arguments find a model's memory. Launched for several seats, it also runs on the
/// models after it.
class Launcher {
public:
    Launcher(const cl::Program& program, const std::string& name, unsigned groupSize,
             const DeviceMemory& memory)
        : m_groupSize(groupSize) {
        cl_int status = CL_SUCCESS;
        m_kernel = cl::Kernel(program, name.c_str(), &status);
        opencl::check(status, "preparing a kernel");
        set(0, memory.buffer());
        set(1, memory.seats());
    }

    void set(cl_uint index, const auto& value) {
        opencl::check(m_kernel.setArg(index, value), "preparing a kernel");
    }

    void launch(const opencl::Queue& queue, unsigned groups, unsigned seats,
                cl::Event* timer = nullptr) const {
        opencl::check(queue.commands.enqueueNDRangeKernel(
                          m_kernel, cl::NullRange, cl::NDRange(std::size_t{groups} * m_groupSize, seats),
                          cl::NDRange(m_groupSize, 1), nullptr, timer),
                      "starting a kernel");
    }

    /// With enough groups for `items` small, independent jobs.
    void launchOverItems(const opencl::Queue& queue, std::size_t items, unsigned seats) const {
        constexpr unsigned itemsWorthACore = 4096;
        launch(queue,
               records::divide_up(static_cast<unsigned>(items),
                                  m_groupSize == 1 ? itemsWorthACore : m_groupSize),
               seats);
    }

private:
    cl::Kernel m_kernel;
    unsigned m_groupSize;
};

/// The kernels of a `Specialization`.
struct SpecializedKernels {
    std::vector<Launcher> launchers;
    unsigned residentGroups = 0;
};

} // namespace epochscope
