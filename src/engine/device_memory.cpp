#include "engine/device_memory.h"

#include <algorithm>

namespace epochscope {
namespace {

using namespace records;

/// The floats from a matrix's start to the end of its last row.
std::size_t extentOf(Matrix matrix, unsigned rows, unsigned columns) {
    return cell_offset(matrix, rows - 1, round_up(columns, PANEL) - 1) + 1;
}

/// Calls `copy(offset in panels, offset in plain rows, count)` for each run of cells.
void forEachRun(Matrix matrix, unsigned rows, unsigned columns, const auto& copy) {
    for (unsigned column = 0; column < columns; column += PANEL) {
        for (unsigned row = 0; row < rows; ++row) {
            copy(cell_offset(matrix, row, column), std::size_t{row} * columns + column,
                 std::min<unsigned>(PANEL, columns - column));
        }
    }
}

} // namespace

DeviceMemory::DeviceMemory(std::shared_ptr<const opencl::Queue> queue, const Network& network,
                           const TrainingSettings& settings)
    : m_queue(std::move(queue)), m_layout(network, settings) {
    expectRoom(*m_queue, m_layout);
    cl_int status = CL_SUCCESS;
    m_buffer = cl::Buffer(m_queue->context, CL_MEM_READ_WRITE, m_layout.bytes(), nullptr, &status);
    opencl::check(status, "making room for the network");
    clear(0, m_layout.floats);
    for (const Workspace* space : {&m_layout.training, &m_layout.inference}) {
        for (std::size_t layer = 0; layer < network.layers.size(); ++layer) {
            fillBiasColumn(space->values[layer], network.inputsOf(layer));
        }
    }
    // Allocation is lazy, so only now does a lack of memory show.
    opencl::check(m_queue->commands.finish(), "making room for the network");
}

void DeviceMemory::expectRoom(const opencl::Queue& queue, const MemoryLayout& layout) {
    queue.expectRoom(layout.bytes(), "This network",
                     "Make its layers smaller, or pick a device with more memory.");
}

void DeviceMemory::clear(unsigned offset, std::size_t floats) {
    opencl::check(m_queue->commands.enqueueFillBuffer(m_buffer, cl_float4{}, offset * sizeof(float),
                                                      floats * sizeof(float)),
                  "making room for the network");
}

void DeviceMemory::fillBiasColumn(Matrix matrix, unsigned column) {
    cl_float16 row{};
    row.s[column % PANEL] = 1;
    const std::size_t panel = matrix.start + cell_offset(matrix, 0, column / PANEL * PANEL);
    for (const std::size_t start : {panel, panel + matrix.flip}) {
        opencl::check(m_queue->commands.enqueueFillBuffer(m_buffer, row, start * sizeof(float),
                                                          matrix.panel_stride * sizeof(float)),
                      "making room for the network");
    }
}

void DeviceMemory::write(unsigned offset, std::span<const std::byte> bytes) {
    opencl::check(m_queue->commands.enqueueWriteBuffer(m_buffer, CL_TRUE, offset * sizeof(float),
                                                       bytes.size(), bytes.data()),
                  "writing to the device");
}

void DeviceMemory::read(unsigned offset, std::span<float> values) const {
    opencl::check(m_queue->commands.enqueueReadBuffer(m_buffer, CL_TRUE, offset * sizeof(float),
                                                      values.size_bytes(), values.data()),
                  "reading results from the device");
}

std::size_t DeviceMemory::stateBytes() const {
    return std::size_t{m_layout.stateStride} *
           (m_layout.storesGradient ? STATE_GRADIENT + 1 : STATE_GRADIENT) * sizeof(float);
}

void DeviceMemory::backUpState() {
    cl_int status = CL_SUCCESS;
    if (m_backup() == nullptr) {
        m_backup = cl::Buffer(m_queue->context, CL_MEM_READ_WRITE, stateBytes(), nullptr, &status);
        opencl::check(status, "making room for the network");
    }
    opencl::check(m_queue->commands.enqueueCopyBuffer(
                      m_buffer, m_backup, m_layout.weights.front().start * sizeof(float), 0, stateBytes()),
                  "copying the weights");
}

void DeviceMemory::restoreState() {
    opencl::check(m_queue->commands.enqueueCopyBuffer(
                      m_backup, m_buffer, 0, m_layout.weights.front().start * sizeof(float), stateBytes()),
                  "copying the weights");
}

void DeviceMemory::writeMatrix(Matrix matrix, unsigned columns, std::span<const float> values) {
    const auto rows = static_cast<unsigned>(values.size() / columns);
    std::vector<float> panels(extentOf(matrix, rows, columns));
    forEachRun(matrix, rows, columns, [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(&values[inRows], count, &panels[inPanels]);
    });
    write(matrix.start, std::as_bytes(std::span(panels)));
}

void DeviceMemory::readMatrix(Matrix matrix, unsigned columns, std::span<float> values) const {
    const auto rows = static_cast<unsigned>(values.size() / columns);
    std::vector<float> panels(extentOf(matrix, rows, columns));
    read(matrix.start, panels);
    forEachRun(matrix, rows, columns, [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(&panels[inPanels], count, &values[inRows]);
    });
}

} // namespace epochscope
