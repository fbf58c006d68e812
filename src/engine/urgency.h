#pragma once

#include <cstdint>

namespace epochscope {

/// How much a faster program, compiled for one network alone, is wanted.
enum class Urgency : std::uint8_t {
    IfCached,     ///< Load it in the background if it was built before.
    InBackground, ///< Build it while training goes on.
    Now,          ///< Wait for it.
};

} // namespace epochscope
