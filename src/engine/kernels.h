#pragma once

#include "engine/variant.h"
#include "opencl/program.h"
#include "opencl/queue.h"

#include <memory>

namespace epochscope {

/// A variant built for a device.
struct Kernels {
    Kernels(std::shared_ptr<const opencl::Queue> onQueue, Variant built, const ProgramCache& cache)
        : queue(std::move(onQueue)), variant(std::move(built)),
          program(opencl::buildProgram(queue->context, queue->device, variant.source(), cache)) {}

    std::shared_ptr<const opencl::Queue> queue;
    Variant variant;
    cl::Program program;
};

} // namespace epochscope
