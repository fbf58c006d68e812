#pragma once

#include "samples/dataset.h"

#include <algorithm>
#include <array>

namespace epochscope::studio {

/// The stretch of input values that a picture of data with one or two inputs covers, standardised.
struct InputPlane {
    /// Its grid has at most `mostCells`.
    explicit InputPlane(const Dataset& dataset, std::uint64_t mostCells = UINT64_MAX);

    /// Classes are told apart by colour, which works for only so many.
    static constexpr std::size_t maxClasses = 8;

    static bool suits(const Encoding& encoding) {
        return encoding.isPlanar() && encoding.targets.size() == 1 && encoding.classes.size() <= maxClasses;
    }

    /// Evenly spaced inputs: a line of `columns`, or `rows` of them from the top down.
    [[nodiscard]] Samples grid(const std::vector<Term>& terms) const;

    unsigned columns;
    unsigned rows;
    std::array<float, 2> low{};
    std::array<float, 2> high{};
};

} // namespace epochscope::studio
