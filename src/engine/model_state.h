#pragma once

#include <cstdint>
#include <vector>

namespace epochscope {

/// All that a model has learnt, laid out as `Network` says and the same for every device.
struct ModelState {
    std::uint64_t step = 0;
    std::vector<float> weights;
    std::vector<float> firstMoment = {}; ///< Empty stands for zeros.
    std::vector<float> secondMoment = {};

    bool operator==(const ModelState&) const = default;
};

} // namespace epochscope
