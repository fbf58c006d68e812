#pragma once

#include <vector>

namespace epochscope::studio {

/// Values over a grid, with `channels` of them in each cell. A curve has one row.
struct Map {
    unsigned columns = 0;
    unsigned rows = 0;
    unsigned channels = 1;
    std::vector<float> values;
};

/// One of the `channels` values of every `stride`-th cell in each direction.
inline Map channelOf(const std::vector<float>& values, unsigned columns, unsigned rows, unsigned channels,
                     unsigned channel, unsigned stride = 1) {
    Map map{(columns + stride - 1) / stride, (rows + stride - 1) / stride, 1, {}};
    for (std::size_t row = 0; row < rows; row += stride) {
        for (std::size_t column = 0; column < columns; column += stride) {
            map.values.push_back(values[(row * columns + column) * channels + channel]);
        }
    }
    return map;
}

} // namespace epochscope::studio
