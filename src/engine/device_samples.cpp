#include "engine/sample_buffers.h"
#include "opencl/queue.h"

namespace epochscope {
namespace {

template <class Value> cl::Buffer share(const opencl::Queue& queue, const std::vector<Value>& values) {
    const std::size_t bytes = values.size() * sizeof(Value);
    queue.expectRoom(bytes, "The data", "Use fewer rows, or a device with more memory.");
    return values.empty() ? cl::Buffer() : queue.share(values.data(), bytes);
}

} // namespace

DeviceSamples::DeviceSamples(std::shared_ptr<const opencl::Queue> queue,
                             std::shared_ptr<const Samples> samples)
    : m_queue(std::move(queue)), m_samples(std::move(samples)),
      m_rows(std::make_shared<Rows>(m_samples->allRows())) {
    m_buffers = std::make_shared<Buffers>(Buffers{
        m_samples->bytes.empty() ? share(*m_queue, m_samples->floats) : share(*m_queue, m_samples->bytes),
        share(*m_queue, m_samples->targets), share(*m_queue, *m_rows)});
}

DeviceSamples DeviceSamples::part(Rows rows) const {
    DeviceSamples part = *this;
    part.m_rows = std::make_shared<Rows>(std::move(rows));
    part.m_buffers = std::make_shared<Buffers>(
        Buffers{m_buffers->inputs, m_buffers->targets, share(*m_queue, *part.m_rows)});
    return part;
}

} // namespace epochscope
