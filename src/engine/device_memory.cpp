#include "engine/device_memory.h"

#include <algorithm>

namespace epochscope {
namespace {

using namespace records;

using Placing = DeviceMemory::Placing;

/// The floats from a matrix's start to the end of the last of `count` values.
std::size_t extentOf(const Placing& placing, std::size_t count) {
    return cell_offset(placing.matrix,
                       placing.ofRows.place(static_cast<unsigned>(count / placing.columns) - 1),
                       placing.ofColumns.place(placing.columns - 1)) +
           1;
}

/// Calls `copy(offset in panels, offset in plain rows, count)` for each run of cells.
void forEachRun(const Placing& placing, std::size_t count, const auto& copy) {
    const Spacing spacing = placing.ofColumns;
    for (unsigned column = 0, run = 0; column < placing.columns; column += run) {
        const unsigned place = spacing.place(column);
        run = std::min(
            {PANEL - place % PANEL, placing.columns - column,
             spacing.used == spacing.pitch ? unsigned{PANEL} : spacing.used - column % spacing.used});
        for (unsigned row = 0; row < count / placing.columns; ++row) {
            copy(cell_offset(placing.matrix, placing.ofRows.place(row), place),
                 std::size_t{row} * placing.columns + column, run);
        }
    }
}

} // namespace

DeviceMemory::DeviceMemory(std::shared_ptr<const opencl::Queue> queue, MemoryLayout layout)
    : m_queue(std::move(queue)), m_layout(std::move(layout)) {
    expectRoom(*m_queue, m_layout);
    cl_int status = CL_SUCCESS;
    m_buffer = cl::Buffer(m_queue->context, CL_MEM_READ_WRITE, m_layout.bytes(), nullptr, &status);
    opencl::check(status, "making room for the network");
    clear(0, m_layout.arena.floats());
    prepare(m_layout.training);
    prepare(m_layout.inference);
    if (m_layout.inspection) {
        prepare(*m_layout.inspection);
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

void DeviceMemory::prepare(const Workspace& space) {
    for (std::size_t i = 0; i < space.tensors.size(); ++i) {
        if (!space.tensors[i].isFolded) {
            fillBiasColumn(space.values[i], space.tensors[i].columns());
        }
    }
    for (const Workspace::Table& table : space.tables) {
        const WindowTable entries = table.make();
        write(table.start, std::as_bytes(std::span(entries)));
    }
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
    opencl::check(m_queue->commands.enqueueCopyBuffer(m_buffer, m_backup, m_layout.stateStart * sizeof(float),
                                                      0, stateBytes()),
                  "copying the weights");
}

void DeviceMemory::restoreState() {
    opencl::check(m_queue->commands.enqueueCopyBuffer(m_backup, m_buffer, 0,
                                                      m_layout.stateStart * sizeof(float), stateBytes()),
                  "copying the weights");
}

void DeviceMemory::writeMatrix(const Placing& placing, std::span<const float> values) {
    std::vector<float> panels(extentOf(placing, values.size()));
    forEachRun(placing, values.size(), [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(&values[inRows], count, &panels[inPanels]);
    });
    write(placing.matrix.start, std::as_bytes(std::span(panels)));
}

void DeviceMemory::readMatrix(const Placing& placing, std::span<float> values) const {
    std::vector<float> panels(extentOf(placing, values.size()));
    read(placing.matrix.start, panels);
    forEachRun(placing, values.size(), [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(&panels[inPanels], count, &values[inRows]);
    });
}

} // namespace epochscope
