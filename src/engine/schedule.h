#pragma once

#include <cstdint>

namespace epochscope {

/// Who runs the stages. It never changes a result.
enum class Schedule : std::uint8_t {
    Automatic, ///< Whichever the tile body's cost rule expects to be faster.
    Launches,  ///< A launch for each stage of each step, on the whole device.
    OneGroup,  ///< Many steps in one launch of one work-group.
    Resident,  ///< Launches, but a specialised program may stay on an NVIDIA GPU from stage to stage.
    Queue,     ///< Many steps in one launch, whose tasks a CPU's cores take in turn.
};

} // namespace epochscope
