#pragma once

#include <cstdint>

namespace epochscope::studio {

/// Where a run starts, if not from first weights.
struct Origin {
    std::uint64_t earlierRun = 0; ///< One that the studio asked for, as `Wishes::run` counts them.
    std::int64_t number = 0;      ///< Or one of the project's.
    bool grows = false;           ///< It starts anew, with that one's weights in a larger network.
};

/// Going back to the checkpoint nearest to `step`, or to the one `beyond` that by 1 or -1.
struct Rewind {
    double step = 0;
    int beyond = 0;
};

} // namespace epochscope::studio
