#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace epochscope {

/// How to read 03/04/2024. A year that comes first is always followed by the month.
enum class DateOrder : std::uint8_t { DayFirst, MonthFirst };

/// A date, a time of day or both, as days since 1970. A time zone is passed over, so times stay local.
std::optional<double> parseDate(std::string_view text, DateOrder order);

} // namespace epochscope
