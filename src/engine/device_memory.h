#pragma once

#include "engine/memory_layout.h"
#include "engine/seat.h"
#include "opencl/queue.h"

#include <memory>
#include <span>

namespace epochscope {

/// A model's one buffer. Matrices go in and come out as plain rows, without padding.
class DeviceMemory {
public:
    /// Starts as zeros but for the columns of ones and the tables. Throws an InputError if it does not fit.
    DeviceMemory(std::shared_ptr<const opencl::Queue> queue, MemoryLayout layout, Seat seat = {},
                 const DeviceMemory* leader = nullptr);

    static void expectRoom(const opencl::Queue& queue, const MemoryLayout& layout);

    [[nodiscard]] const MemoryLayout& layout() const { return m_layout; }
    [[nodiscard]] const cl::Buffer& buffer() const { return m_buffer; }

    [[nodiscard]] bool isAlone() const { return m_seat.count == 1; }
    /// Where it starts in the buffer, and how far it is to the next seat.
    [[nodiscard]] cl_ulong2 seats() const { return {{m_seat.number * m_stride, m_stride}}; }

    /// Offsets count floats. What goes to or comes from several `seats` is an equal part for each.
    void clear(unsigned offset, std::size_t floats);
    void write(unsigned offset, std::span<const std::byte> bytes, unsigned seats = 1);
    void read(unsigned offset, std::span<float> values, unsigned seats = 1) const;

    /// Where the rows and columns of plain values lie in a matrix.
    struct Placing {
        records::Matrix matrix;
        unsigned columns = 0;
        Spacing ofRows = {};
        Spacing ofColumns = {};
    };
    static Placing placingOf(const MemoryLayout& layout, std::size_t node);
    void writeMatrix(const Placing& placing, std::span<const float> values);
    void readMatrix(const Placing& placing, std::span<float> values) const;

    /// The weights, or another array of their shape. Writing none writes zeros.
    void writeArray(records::StateArray array, std::span<const float> values);
    [[nodiscard]] std::vector<float> readArray(records::StateArray array,
                                               const cl::Buffer* copy = nullptr) const;
    /// Copies all that training changes for good, without waiting. An empty `copy` is given room first.
    void copyStateTo(cl::Buffer& copy) const;
    void copyStateFrom(const cl::Buffer& copy);

private:
    [[nodiscard]] std::size_t byteAt(std::size_t offset) const {
        return (seats().s[0] + offset) * sizeof(float);
    }
    [[nodiscard]] std::size_t stateBytes() const;

    void prepare(const Workspace& space);
    void fillBiasColumn(records::Matrix matrix, unsigned column);

    std::shared_ptr<const opencl::Queue> m_queue;
    MemoryLayout m_layout;
    Seat m_seat;
    std::size_t m_stride;
    cl::Buffer m_buffer;
};

} // namespace epochscope
