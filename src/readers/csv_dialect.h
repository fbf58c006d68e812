#pragma once

#include "readers/number_format.h"

#include <string>
#include <vector>

namespace epochscope {

/// What the first rows say about how a whole table is written.
struct Dialect {
    using Row = std::vector<std::string>;

    char separator = ',';
    std::string_view runsOf; ///< If not empty, any run of these is one separator: see `collapseRuns`.
    NumberFormat numbers;
    std::size_t width = 0;
    std::size_t titleRows = 0;
    bool hasHeader = true;
    std::vector<Row> rows; ///< The first that are not empty.

    [[nodiscard]] bool isNumber(const std::string& cell) const { return numbers.read(cell).has_value(); }
};

/// Throws an InputError if there are no rows.
Dialect findDialect(std::string_view text);
/// For a sheet that was written out with commas and decimal points.
Dialect sheetDialect(std::string_view text);

} // namespace epochscope
