#include "engine/sample_buffers.h"
#include "opencl/queue.h"

#include <algorithm>

namespace epochscope {
namespace {

template <class Value> cl::Buffer share(const opencl::Queue& queue, std::span<const Value> values) {
    return values.empty() ? cl::Buffer() : queue.share(values.data(), values.size_bytes());
}

} // namespace

DeviceSamples::DeviceSamples(std::shared_ptr<const opencl::Queue> queue,
                             std::shared_ptr<const Samples> samples, std::uint64_t room)
    : m_queue(std::move(queue)), m_samples(std::move(samples)),
      m_rows(std::make_shared<Rows>(m_samples->allRows())),
      m_room(std::min({room, m_queue->device.largestBuffer, m_queue->device.memory / 2})) {
    if (m_samples->inputBytes().size() + (m_samples->targets.size() + m_rows->size()) * sizeof(float) <=
        m_room) {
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
