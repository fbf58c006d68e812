#include "studio/input_plane.h"

#include "samples/terms.h"

#include <algorithm>
#include <cmath>

namespace epochscope::studio {

InputPlane::InputPlane(const Dataset& dataset, std::uint64_t mostCells)
    : columns(static_cast<unsigned>(dataset.places->width == 1 ? std::min<double>(256, mostCells)
                                                               : std::min(96.0, std::sqrt(mostCells)))),
      rows(dataset.places->width == 1 ? 1 : columns) {
    const Samples& samples = *dataset.places;
    for (unsigned axis = 0; axis < samples.width; ++axis) {
        float least = samples.input(0, axis);
        float most = least;
        for (std::size_t row = 0; row < samples.rows; ++row) {
            least = std::min(least, samples.input(row, axis));
            most = std::max(most, samples.input(row, axis));
        }
        if (dataset.reach > 0) {
            most = dataset.encoding.inputs[axis].encode(dataset.reach);
            least = -most;
        }
        const float margin = most > least ? 0.07F * (most - least) : 1;
        low.at(axis) = least - margin;
        high.at(axis) = most + margin;
    }
}

Samples InputPlane::grid(const std::vector<Term>& terms) const {
    Samples samples;
    samples.rows = columns * rows;
    samples.width = rows == 1 ? 1 : 2;
    const auto centre = [](unsigned cell, unsigned cells) {
        return (static_cast<float>(cell) + 0.5F) / static_cast<float>(cells);
    };
    for (unsigned row = 0; row < rows; ++row) {
        for (unsigned column = 0; column < columns; ++column) {
            samples.floats.push_back(std::lerp(low[0], high[0], centre(column, columns)));
            if (rows > 1) {
                samples.floats.push_back(std::lerp(high[1], low[1], centre(row, rows)));
            }
        }
    }
    return terms.empty() ? samples : withTerms(samples, terms);
}

} // namespace epochscope::studio
