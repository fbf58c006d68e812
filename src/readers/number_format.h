#pragma once

#include <optional>
#include <string_view>

namespace epochscope {

/// How a table writes its numbers.
struct NumberFormat {
    char decimalMark = '.';
    bool groupsThousands = false; ///< Whether even a lone 1,234 is known to be a whole number.

    /// Also reads "+3", "−3", "$1,200.50" and "12%", which gives 12.
    [[nodiscard]] std::optional<double> read(std::string_view text) const;
};

} // namespace epochscope
