#include "samples/samples.h"

#include <cmath>
#include <numeric>

namespace epochscope {

float Samples::input(std::size_t row, unsigned column) const {
    const std::size_t cell = row * width + column;
    return bytes.empty() ? floats[cell] : std::fma(static_cast<float>(bytes[cell]), byteScale, byteOffset);
}

std::span<const std::byte> Samples::inputBytes() const {
    return bytes.empty() ? std::as_bytes(std::span(floats)) : std::as_bytes(std::span(bytes));
}

Rows Samples::allRows() const {
    Rows all(rows);
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

} // namespace epochscope
