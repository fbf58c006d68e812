#include "engine/sample_stream.h"

#include <algorithm>

namespace epochscope {
namespace {

std::span<const std::byte> targetBytes(const Samples& samples) {
    return std::as_bytes(std::span(samples.targets));
}

} // namespace

SampleStream::SampleStream(const opencl::Queue& queue, const DeviceSamples& data, unsigned passRows) {
    constexpr std::uint64_t mostBytes = 32U << 20U;
    const Samples& samples = data.samples();
    m_inputs.rowBytes = samples.inputBytes().size() / samples.rows;
    m_targets.rowBytes = targetBytes(samples).size() / samples.rows;
    const std::uint64_t passBytes = (m_inputs.rowBytes + m_targets.rowBytes) * passRows;
    m_ringPasses = static_cast<unsigned>(
        std::clamp<std::uint64_t>(std::min(mostBytes, data.room()) / passBytes, 2, 8192));
    for (Ring* ring : {&m_inputs, &m_targets}) {
        ring->copy.resize(ring->rowBytes * passRows * m_ringPasses);
        if (!ring->copy.empty()) {
            cl_int status = CL_SUCCESS;
            ring->buffer = cl::Buffer(queue.context, CL_MEM_READ_ONLY, ring->copy.size(), nullptr, &status);
            opencl::check(status, "making room for the data");
        }
    }
}

bool SampleStream::suits(const DeviceSamples& data) const {
    const Samples& samples = data.samples();
    return samples.inputBytes().size() == m_inputs.rowBytes * samples.rows &&
           targetBytes(samples).size() == m_targets.rowBytes * samples.rows;
}

void SampleStream::send(const opencl::Queue& queue, const DeviceSamples& data, const records::Burst& burst,
                        std::span<const records::Pass> passes, unsigned first, unsigned end) {
    opencl::check(queue.commands.flush(), "starting a kernel");
    const std::array rings{std::pair(&m_inputs, data.samples().inputBytes()),
                           std::pair(&m_targets, targetBytes(data.samples()))};
    for (unsigned pass = first; pass < end; ++pass) {
        for (unsigned row = 0; row < burst.pass_rows; ++row) {
            const std::size_t sample = data.rows()[records::place_in_set(&burst, &passes[pass], row)];
            const std::size_t slot = std::size_t{pass % m_ringPasses} * burst.pass_rows + row;
            for (const auto& [ring, set] : rings) {
                std::copy_n(set.data() + sample * ring->rowBytes, ring->rowBytes,
                            ring->copy.data() + slot * ring->rowBytes);
            }
        }
    }
    for (const auto& [ring, set] : rings) {
        if (const std::size_t bytes = ring->rowBytes * burst.pass_rows * std::min(end, m_ringPasses);
            bytes > 0 && first < end) {
            opencl::check(
                queue.commands.enqueueWriteBuffer(ring->buffer, CL_TRUE, 0, bytes, ring->copy.data()),
                "copying data to the device");
        }
    }
}

} // namespace epochscope
