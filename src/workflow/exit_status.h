#pragma once

#include "network/input_error.h"

#include <cstdint>

namespace epochscope {

/// Of both programs.
enum ExitStatus : std::uint8_t { Done, WorkFailed, BadInput };

inline ExitStatus exitStatusOf(const std::exception& error) {
    return dynamic_cast<const InputError*>(&error) != nullptr ? BadInput : WorkFailed;
}

} // namespace epochscope
