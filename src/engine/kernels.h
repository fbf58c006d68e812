#pragma once

#include "engine/variant.h"
#include "opencl/background_builder.h"

#include <memory>

namespace epochscope {

/// A variant built for a device.
struct Kernels {
    Kernels(std::shared_ptr<const opencl::Queue> onQueue, Variant built, ProgramCache keptIn)
        : queue(std::move(onQueue)), variant(std::move(built)), cache(std::move(keptIn)),
          program(opencl::buildProgram(queue->context, queue->device, variant.generalSource(), cache)) {}

    std::shared_ptr<const opencl::Queue> queue;
    Variant variant;
    ProgramCache cache;
    cl::Program program;
    std::shared_ptr<opencl::BackgroundBuilder> builder = std::make_shared<opencl::BackgroundBuilder>();
};

} // namespace epochscope
