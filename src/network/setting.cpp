#include "network/setting.h"

#include "network/input_error.h"

#include <fmt/core.h>

#include <cmath>

namespace epochscope {

void SettingInfo::check(double value) const {
    const bool inRange = value >= least && value <= most;
    if (!inRange || (type != Type::Real && value != std::floor(value))) {
        throw InputError(fmt::format("{} must be a {} from {} to {}, not {}.", key,
                                     type == Type::Real ? "number" : "whole number", least, most, value),
                         key);
    }
}

std::string SettingInfo::text(double value) const {
    return type == Type::Choice ? choices[static_cast<std::size_t>(value)].name : fmt::format("{}", value);
}

} // namespace epochscope
