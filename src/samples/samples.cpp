#include "samples/samples.h"
#include "shared/records.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope {
namespace {

template <class Value> void keepRowsOf(std::vector<Value>& values, std::size_t width, const Rows& rows) {
    for (std::size_t i = 0; i < rows.size() && !values.empty(); ++i) {
        if (rows[i] != i) {
            std::copy_n(&values[rows[i] * width], width, &values[i * width]);
        }
    }
    values.resize(values.empty() ? 0 : rows.size() * width);
}

} // namespace

float Samples::input(std::size_t row, unsigned column) const {
    const std::size_t cell = row * width + column;
    return bytes.empty() ? floats[cell] : std::fma(static_cast<float>(bytes[cell]), byteScale, byteOffset);
}

float Samples::target(std::size_t row, unsigned column) const {
    const std::size_t cell = row * targetWidth + column;
    if (!replicates) {
        return targets[cell];
    }
    return bytes.empty() ? floats[cell] : static_cast<float>(bytes[cell]) * BYTE_AS_TARGET;
}

std::vector<float> Samples::targetsOf(std::size_t row) const {
    std::vector<float> values(targetWidth);
    for (unsigned column = 0; column < targetWidth; ++column) {
        values[column] = target(row, column);
    }
    return values;
}

std::span<const std::byte> Samples::inputBytes() const {
    return bytes.empty() ? std::as_bytes(std::span(floats)) : std::as_bytes(std::span(bytes));
}

void Samples::keepRows(const Rows& kept) {
    keepRowsOf(floats, width, kept);
    keepRowsOf(bytes, width, kept);
    keepRowsOf(targets, targetWidth, kept);
    rows = static_cast<std::uint32_t>(kept.size());
}

Rows Samples::allRows() const {
    Rows all(rows);
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

} // namespace epochscope
