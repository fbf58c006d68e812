#pragma once

#include "samples/samples.h"

#include <memory>

namespace epochscope {

namespace opencl {
struct Queue;
}

/// Some rows of a set of samples, on a device. Copies and other parts share the samples' buffers.
class DeviceSamples {
public:
    /// All of `samples`, which must have a row. Throws an InputError if they do not fit.
    DeviceSamples(std::shared_ptr<const opencl::Queue> queue, std::shared_ptr<const Samples> samples);

    /// The same samples with `rows`, at least one, chosen.
    [[nodiscard]] DeviceSamples part(Rows rows) const;

    [[nodiscard]] const Samples& samples() const { return *m_samples; }
    [[nodiscard]] const Rows& rows() const { return *m_rows; }
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(m_rows->size()); }

private:
    friend class PlanRunner;
    struct Buffers;

    // Declared before the buffers, which may use their memory.
    std::shared_ptr<const opencl::Queue> m_queue;
    std::shared_ptr<const Samples> m_samples;
    std::shared_ptr<const Rows> m_rows;
    std::shared_ptr<const Buffers> m_buffers;
};

} // namespace epochscope
