#pragma once

#include "project/design.h"
#include "samples/dataset.h"

#include <set>

namespace epochscope::studio {

using Views = std::set<View>;

/// What the window is looking at, so that nothing else is computed.
struct Interest {
    Views views;
    std::size_t projectedLayer = 0;
    std::size_t mappedLayer = 0;
    std::shared_ptr<const Samples> image; ///< One sample, chosen or drawn.
    std::optional<std::uint32_t> tracedRow;
    std::optional<std::uint64_t> nudgedWeight;
};

/// Whether a view has anything to show of this design.
bool suits(View view, const Design& design, const Encoding& encoding);

} // namespace epochscope::studio
