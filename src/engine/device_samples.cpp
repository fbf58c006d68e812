#include "engine/sample_buffers.h"
#include "opencl/queue.h"

#include <algorithm>

namespace epochscope {
namespace {

template <class Value> cl::Buffer share(const opencl::Queue& queue, std::span<const Value> values) {
    return values.empty() ? cl::Buffer() : queue.share(values.data(), values.size_bytes());
}

std::uint64_t roomOn(const Device& device, std::uint64_t wanted) {
    return std::min({wanted, device.largestBuffer, device.memory / 2});
}

} // namespace

bool DeviceSamples::fit(const Samples& samples, const Device& device, std::uint64_t room) {
    return samples.inputBytes().size() + (samples.targets.size() + samples.rows) * sizeof(float) <=
           roomOn(device, room);
}

DeviceSamples::DeviceSamples(std::shared_ptr<const opencl::Queue> queue,
                             std::shared_ptr<const Samples> samples, std::uint64_t room)
    : m_queue(std::move(queue)), m_samples(std::move(samples)),
      m_rows(std::make_shared<Rows>(m_samples->allRows())), m_room(roomOn(m_queue->device, room)) {
    if (fit(*m_samples, m_queue->device, room)) {
        m_buffers = std::make_shared<Buffers>(Buffers{share(*m_queue, m_samples->inputBytes()),
                                                      share(*m_queue, std::span(m_samples->targets)),
                                                      share(*m_queue, std::span(*m_rows))});
    }
}

DeviceSamples DeviceSamples::part(Rows rows) const {
    DeviceSamples part = *this;
    part.m_rows = std::make_shared<Rows>(std::move(rows));
    if (!streams()) {
        part.m_buffers = std::make_shared<Buffers>(
            Buffers{m_buffers->inputs, m_buffers->targets, share(*m_queue, std::span(*part.m_rows))});
    }
    return part;
}

} // namespace epochscope
