#pragma once

#include "samples/samples.h"

#include <memory>

namespace epochscope {

struct Device;
namespace opencl {
struct Queue;
}

/// Some rows of a set of samples, on a device. Copies and other parts share the samples' buffers.
class DeviceSamples {
public:
    /// All of `samples`, which must have a row. If they take more than `room` bytes, or than the
    /// device can spare, they stay on the host and stream through it.
    DeviceSamples(std::shared_ptr<const opencl::Queue> queue, std::shared_ptr<const Samples> samples,
                  std::uint64_t room = UINT64_MAX);

    /// Whether they can stay on the device.
    static bool fit(const Samples& samples, const Device& device, std::uint64_t room = UINT64_MAX);

    /// The same samples with `rows`, at least one, chosen.
    [[nodiscard]] DeviceSamples part(Rows rows) const;

    [[nodiscard]] const Samples& samples() const { return *m_samples; }
    [[nodiscard]] const Rows& rows() const { return *m_rows; }
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(m_rows->size()); }
    [[nodiscard]] std::uint64_t room() const { return m_room; }
    [[nodiscard]] bool streams() const { return !m_buffers; }

private:
    friend class PlanRunner;
    struct Buffers;

    // Declared before the buffers, which may use their memory.
    std::shared_ptr<const opencl::Queue> m_queue;
    std::shared_ptr<const Samples> m_samples;
    std::shared_ptr<const Rows> m_rows;
    std::shared_ptr<const Buffers> m_buffers;
    std::uint64_t m_room;
};

} // namespace epochscope
