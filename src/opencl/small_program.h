#pragma once

#include "opencl/program.h"
#include "opencl/queue.h"

#include <memory>

namespace epochscope::opencl {

/// A few kernels that take plain buffers, outside the engine. Any failure throws a DeviceError.
class SmallProgram {
public:
    SmallProgram(std::shared_ptr<const Queue> queue, const std::string& source, const ProgramCache& cache)
        : m_queue(std::move(queue)),
          m_program(buildProgram(m_queue->context, m_queue->device, source, cache)) {}

    template <class Value> [[nodiscard]] cl::Buffer bufferOf(const std::vector<Value>& values) const {
        cl_int status = CL_SUCCESS;
        cl::Buffer buffer(m_queue->context, CL_MEM_READ_WRITE, values.size() * sizeof(Value), nullptr,
                          &status);
        check(status, "making room on the device");
        write(buffer, values);
        return buffer;
    }

    template <class Value> void write(const cl::Buffer& buffer, const std::vector<Value>& values) const {
        check(m_queue->commands.enqueueWriteBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value),
                                                   values.data()),
              "writing to the device");
    }

    template <class Value> void read(const cl::Buffer& buffer, std::vector<Value>& values) const {
        check(m_queue->commands.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value),
                                                  values.data()),
              "reading results from the device");
    }

    [[nodiscard]] cl::Kernel kernel(const char* name, const auto&... arguments) const {
        cl_int status = CL_SUCCESS;
        cl::Kernel made(m_program, name, &status);
        check(status, std::string("looking for the kernel ") + name);
        [[maybe_unused]] cl_uint index = 0;
        (check(made.setArg(index++, arguments), "giving a kernel its arguments"), ...);
        return made;
    }

    void launch(const cl::Kernel& kernel, const cl::NDRange& items, const cl::NDRange& group = cl::NullRange,
                cl::Event* timer = nullptr) const {
        check(m_queue->commands.enqueueNDRangeKernel(kernel, cl::NullRange, items, group, nullptr, timer),
              "starting a kernel");
    }

    void finish() const { check(m_queue->commands.finish(), "waiting for a kernel"); }

    /// How long the device works on one launch. The queue must time.
    [[nodiscard]] double secondsOf(const cl::Kernel& kernel, const cl::NDRange& items,
                                   const cl::NDRange& group = cl::NullRange) const {
        cl::Event timer;
        launch(kernel, items, group, &timer);
        finish();
        return static_cast<double>(nanosecondsOf(timer)) / 1e9;
    }

private:
    std::shared_ptr<const Queue> m_queue;
    cl::Program m_program;
};

} // namespace epochscope::opencl
