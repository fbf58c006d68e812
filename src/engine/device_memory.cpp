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

void pack(const Placing& placing, std::span<const float> values, float* panels) {
    forEachRun(placing, values.size(), [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(&values[inRows], count, panels + inPanels);
    });
}

void unpack(const Placing& placing, const float* panels, std::span<float> values) {
    forEachRun(placing, values.size(), [&](std::size_t inPanels, std::size_t inRows, unsigned count) {
        std::copy_n(panels + inPanels, count, &values[inRows]);
    });
}

/// Calls `copy(node, placing, its offset in an array of the state)` for each node that has weights.
void forEachBlock(const MemoryLayout& layout, const auto& copy) {
    for (std::size_t i = 0; i < layout.nodes.size(); ++i) {
        if (layout.nodes[i].weightRows() > 0) {
            const Placing placing = DeviceMemory::placingOf(layout, i);
            copy(layout.nodes[i], placing, placing.matrix.start - layout.stateStart);
        }
    }
}

} // namespace

DeviceMemory::DeviceMemory(std::shared_ptr<const opencl::Queue> queue, MemoryLayout layout, Seat seat,
                           const DeviceMemory* leader)
    : m_queue(std::move(queue)), m_layout(std::move(layout)), m_seat(seat),
      m_stride(m_layout.arena.floats() / 64 * 64 + 64) {
    expectRoom(*m_queue, m_layout);
    if (leader != nullptr) {
        m_buffer = leader->m_buffer;
    } else {
        cl_int status = CL_SUCCESS;
        m_buffer = cl::Buffer(m_queue->context, CL_MEM_READ_WRITE, seat.count * m_stride * sizeof(float),
                              nullptr, &status);
        opencl::check(status, "making room for the network");
        clear(0, seat.count * m_stride);
    }
    prepare(m_layout.training);
    prepare(m_layout.inference);
    if (m_layout.inspection) {
        prepare(*m_layout.inspection);
    }
    // Allocation is lazy, so only now does a lack of memory show.
    if (leader == nullptr) {
        opencl::check(m_queue->commands.finish(), "making room for the network");
    }
}

void DeviceMemory::expectRoom(const opencl::Queue& queue, const MemoryLayout& layout) {
    queue.expectRoom(layout.bytes(), "This network",
                     "Make its layers smaller, or pick a device with more memory.");
}

void DeviceMemory::clear(unsigned offset, std::size_t floats) {
    opencl::check(
        m_queue->commands.enqueueFillBuffer(m_buffer, cl_float4{}, byteAt(offset), floats * sizeof(float)),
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
        opencl::check(m_queue->commands.enqueueFillBuffer(m_buffer, row, byteAt(start),
                                                          matrix.panel_stride * sizeof(float)),
                      "making room for the network");
    }
}

void DeviceMemory::write(unsigned offset, std::span<const std::byte> bytes, unsigned seats) {
    const std::size_t each = bytes.size() / seats;
    const cl::CommandQueue& commands = m_queue->commands;
    opencl::check(seats == 1
                      ? commands.enqueueWriteBuffer(m_buffer, CL_TRUE, byteAt(offset), each, bytes.data())
                      : commands.enqueueWriteBufferRect(m_buffer, CL_TRUE, {byteAt(offset), 0, 0}, {},
                                                        {each, seats, 1}, m_stride * sizeof(float), 0, each,
                                                        0, bytes.data()),
                  "writing to the device");
}

void DeviceMemory::read(unsigned offset, std::span<float> values, unsigned seats) const {
    const std::size_t each = values.size_bytes() / seats;
    const cl::CommandQueue& commands = m_queue->commands;
    opencl::check(seats == 1
                      ? commands.enqueueReadBuffer(m_buffer, CL_TRUE, byteAt(offset), each, values.data())
                      : commands.enqueueReadBufferRect(m_buffer, CL_TRUE, {byteAt(offset), 0, 0}, {},
                                                       {each, seats, 1}, m_stride * sizeof(float), 0, each, 0,
                                                       values.data()),
                  "reading results from the device");
}

std::size_t DeviceMemory::stateBytes() const {
    return std::size_t{m_layout.stateStride} *
           (m_layout.storesGradient ? STATE_GRADIENT + 1 : STATE_GRADIENT) * sizeof(float);
}

void DeviceMemory::copyStateTo(cl::Buffer& copy) const {
    if (copy() == nullptr) {
        cl_int status = CL_SUCCESS;
        copy = cl::Buffer(m_queue->context, CL_MEM_READ_WRITE, stateBytes(), nullptr, &status);
        opencl::check(status, "making room for the network");
    }
    opencl::check(
        m_queue->commands.enqueueCopyBuffer(m_buffer, copy, byteAt(m_layout.stateStart), 0, stateBytes()),
        "copying the weights");
}

void DeviceMemory::copyStateFrom(const cl::Buffer& copy) {
    opencl::check(
        m_queue->commands.enqueueCopyBuffer(copy, m_buffer, 0, byteAt(m_layout.stateStart), stateBytes()),
        "copying the weights");
}

void DeviceMemory::writeMatrix(const Placing& placing, std::span<const float> values) {
    std::vector<float> panels(extentOf(placing, values.size()));
    pack(placing, values, panels.data());
    write(placing.matrix.start, std::as_bytes(std::span(panels)));
}

void DeviceMemory::readMatrix(const Placing& placing, std::span<float> values) const {
    std::vector<float> panels(extentOf(placing, values.size()));
    read(placing.matrix.start, panels);
    unpack(placing, panels.data(), values);
}

void DeviceMemory::writeArray(StateArray array, std::span<const float> values) {
    const unsigned start = m_layout.stateStart + array * m_layout.stateStride;
    if (values.empty()) {
        clear(start, m_layout.stateStride);
        return;
    }
    std::vector<float> panels(m_layout.stateStride);
    forEachBlock(m_layout, [&](const Node& node, const Placing& placing, std::size_t at) {
        pack(placing, values.subspan(node.firstWeight, node.weightCount()), &panels[at]);
    });
    write(start, std::as_bytes(std::span(panels)));
}

std::vector<float> DeviceMemory::readArray(StateArray array, const cl::Buffer* copy) const {
    std::vector<float> panels(m_layout.stateStride);
    const std::size_t bytes = panels.size() * sizeof(float);
    opencl::check(m_queue->commands.enqueueReadBuffer(copy != nullptr ? *copy : m_buffer, CL_TRUE,
                                                      array * bytes +
                                                          (copy != nullptr ? 0 : byteAt(m_layout.stateStart)),
                                                      bytes, panels.data()),
                  "reading results from the device");
    std::vector<float> values(m_layout.nodes.back().firstWeight + m_layout.nodes.back().weightCount());
    forEachBlock(m_layout, [&](const Node& node, const Placing& placing, std::size_t at) {
        unpack(placing, &panels[at], std::span(values).subspan(node.firstWeight, node.weightCount()));
    });
    return values;
}

DeviceMemory::Placing DeviceMemory::placingOf(const MemoryLayout& layout, std::size_t node) {
    return {layout.weights[node].matrix, layout.nodes[node].out.channels, layout.weights[node].spacing};
}

} // namespace epochscope
