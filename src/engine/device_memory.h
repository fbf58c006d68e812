#pragma once

#include "engine/memory_layout.h"
#include "opencl/queue.h"

#include <memory>
#include <span>

namespace epochscope {

/// A model's one buffer. Matrices go in and come out as plain rows, without padding.
class DeviceMemory {
public:
    /// Starts as zeros but for the columns of ones and the tables. Throws an InputError if it does not fit.
    DeviceMemory(std::shared_ptr<const opencl::Queue> queue, MemoryLayout layout);

    static void expectRoom(const opencl::Queue& queue, const MemoryLayout& layout);

    [[nodiscard]] const MemoryLayout& layout() const { return m_layout; }
    [[nodiscard]] const cl::Buffer& buffer() const { return m_buffer; }

    /// Offsets count floats.
    void clear(unsigned offset, std::size_t floats);
    void write(unsigned offset, std::span<const std::byte> bytes);
    void read(unsigned offset, std::span<float> values) const;

    /// Where the rows and columns of plain values lie in a matrix.
    struct Placing {
        records::Matrix matrix;
        unsigned columns = 0;
        Spacing ofRows = {};
        Spacing ofColumns = {};
    };
    void writeMatrix(const Placing& placing, std::span<const float> values);
    void readMatrix(const Placing& placing, std::span<float> values) const;

    /// A second copy, on the device, of all that training changes for good.
    void backUpState();
    void restoreState();

private:
    [[nodiscard]] std::size_t stateBytes() const;
    void prepare(const Workspace& space);
    void fillBiasColumn(records::Matrix matrix, unsigned column);

    std::shared_ptr<const opencl::Queue> m_queue;
    MemoryLayout m_layout;
    cl::Buffer m_buffer;
    cl::Buffer m_backup;
};

} // namespace epochscope
