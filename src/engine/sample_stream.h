#pragma once

#include "engine/device_samples.h"
#include "opencl/queue.h"
#include "shared/records.h"

#include <span>

namespace epochscope {

/// Brings samples that do not fit on a device there as they are needed, through a ring of passes.
class SampleStream {
public:
    /// The ring takes about as much as `data` may of the device, but at least two passes.
    SampleStream(const opencl::Queue& queue, const DeviceSamples& data, unsigned passRows);

    /// Whether the rows of `data` have the sizes that it was made for.
    [[nodiscard]] bool suits(const DeviceSamples& data) const;
    [[nodiscard]] unsigned ringPasses() const { return m_ringPasses; }
    [[nodiscard]] const cl::Buffer& inputs() const { return m_inputs.buffer; }
    [[nodiscard]] const cl::Buffer& targets() const { return m_targets.buffer; }

    /// Collects passes `first` to `end` while the device is at work, and sends them once it is done.
    void send(const opencl::Queue& queue, const DeviceSamples& data, const records::Burst& burst,
              std::span<const records::Pass> passes, unsigned first, unsigned end);

private:
    struct Ring {
        std::size_t rowBytes = 0;
        std::vector<std::byte> copy;
        cl::Buffer buffer;
    };

    unsigned m_ringPasses;
    Ring m_inputs;
    Ring m_targets;
};

} // namespace epochscope
