#pragma once

#include "shared/records.h"

#include <cstdint>

namespace epochscope {

/// Hands out the places in one buffer, in floats. They are meaningless once it is too large to exist.
class Arena {
public:
    [[nodiscard]] std::uint64_t floats() const { return m_floats; }

    unsigned reserve(std::uint64_t count) {
        constexpr std::uint64_t alignment = 32; // a GPU's cache line
        const auto start = static_cast<unsigned>(m_floats);
        m_floats += (count + alignment - 1) / alignment * alignment;
        return start;
    }

    records::Matrix reserveMatrix(unsigned rows, unsigned columns, bool doubled = false) {
        using namespace records;
        // An odd number of 16 × 16 blocks in a panel keeps neighbouring panels out of the same cache sets.
        const unsigned blocks = divide_up(rows, PANEL);
        const unsigned stride = (blocks > 2 ? blocks | 1U : blocks) * PANEL * PANEL;
        const std::uint64_t size = std::uint64_t{divide_up(columns, PANEL)} * stride;
        return {reserve(doubled ? 2 * size : size), stride, doubled ? static_cast<unsigned>(size) : 0};
    }

private:
    std::uint64_t m_floats = 0;
};

} // namespace epochscope
