#pragma once

#include <cmath>
#include <optional>
#include <string_view>

namespace epochscope {

/// How a table writes its numbers.
struct NumberFormat {
    char decimalMark = '.';
    bool groupsThousands = false; ///< Whether even a lone 1,234 is known to be a whole number.

    /// Also reads "+3", "−3", "$1,200.50" and "12%", which gives 12.
    [[nodiscard]] std::optional<double> read(std::string_view text) const {
        const double number = readOrNan(text);
        return std::isnan(number) ? std::nullopt : std::optional(number);
    }
    /// For loops over every cell, where an optional costs as much as the reading.
    [[nodiscard]] double readOrNan(std::string_view text) const;
};

} // namespace epochscope
