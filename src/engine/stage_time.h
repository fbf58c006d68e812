#pragma once

#include <string>

namespace epochscope {

/// How long the device works on one stage of a step, without the gaps between launches.
struct StageTime {
    std::string ops; ///< What it does, for people.
    unsigned groups = 0;
    double microseconds = 0;
};

} // namespace epochscope
