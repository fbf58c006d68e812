#pragma once

#include "samples/dataset.h"

namespace epochscope {

/// Throws an InputError if there is no point.
Table drawnTable(const DataSettings& settings);

/// Nothing is fitted, and a point's own place decides its side of the split. So a network can go on
/// training while points come and go.
Dataset prepareDrawn(const DataSettings& settings);

/// The settings with the samples of `dataset`, which must be planar, as their drawn points.
DataSettings asDrawn(DataSettings settings, const Dataset& dataset);

/// The two that a fresh sheet has, since a network needs something to train on.
inline std::vector<DrawnPoint> firstPoints(Source source) {
    return {{-0.8, 0, 0}, {0.8, 0, source == Source::Points ? 1U : 0U}};
}

/// To a thousandth, which keeps a design readable.
DrawnPoint roundedPoint(double x, double y, unsigned label);

} // namespace epochscope
