#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace epochscope {

constexpr std::uint32_t maxRows = 1U << 30U;

/// Numbers of rows in a set of samples.
using Rows = std::vector<std::uint32_t>;

/// Rows of numbers, ready for a network. Inputs are either floats or bytes.
struct Samples {
    std::uint32_t rows = 0;
    unsigned width = 0;
    std::vector<float> floats;
    std::vector<std::uint8_t> bytes; ///< Each stands for byte × byteScale + byteOffset.
    float byteScale = 1;
    float byteOffset = 0;
    unsigned targetWidth = 1;
    std::vector<float> targets; ///< A class number or `targetWidth` values a row. Empty if unknown.

    bool replicates =
        false; ///< Then the targets are the inputs, with bytes from 0 to 1, and are not stored again.

    [[nodiscard]] bool hasTargets() const { return replicates || !targets.empty(); }
    [[nodiscard]] float input(std::size_t row, unsigned column) const;
    [[nodiscard]] float target(std::size_t row, unsigned column = 0) const;
    [[nodiscard]] std::vector<float> targetsOf(std::size_t row) const;
    [[nodiscard]] std::span<const std::byte> inputBytes() const;
    [[nodiscard]] Rows allRows() const;
    /// Drops all other rows. They must be in order.
    void keepRows(const Rows& kept);
};

} // namespace epochscope
