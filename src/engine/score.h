#pragma once

#include <cstdint>

namespace epochscope {

/// Sums over some rows, so that scores of any sizes add up with their true weights.
struct Score {
    double lossSum = 0;
    double measureSum = 0; ///< Rows classified rightly, or each row's mean absolute error.
    std::uint64_t rows = 0;

    [[nodiscard]] double loss() const { return lossSum / static_cast<double>(rows); }
    [[nodiscard]] double measure() const { return measureSum / static_cast<double>(rows); }

    bool operator==(const Score&) const = default;
    Score& operator+=(const Score& other) {
        lossSum += other.lossSum;
        measureSum += other.measureSum;
        rows += other.rows;
        return *this;
    }
};

} // namespace epochscope
