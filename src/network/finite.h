#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace epochscope {

inline bool allFinite(std::span<const float> values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

} // namespace epochscope
