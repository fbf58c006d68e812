#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace epochscope {

/// Trimmed and without their quotes.
using Cells = std::span<const std::string_view>;

/// Calls `onRow` with each row that has a filled cell and the line it ends on, until it returns false.
/// If the text ends inside quotes, returns the line after which they open.
std::optional<std::uint32_t> splitRows(std::string_view text, char separator,
                                       const std::function<bool(Cells, std::uint32_t line)>& onRow,
                                       std::uint32_t firstLine = 1);

/// The cells up to the last that is filled.
std::size_t filledWidth(const auto& cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) {
        --width;
    }
    return width;
}

/// Replaces each run of `blanks` between cells with one tab, and drops those at a line's ends.
std::string collapseRuns(std::string_view text, std::string_view blanks);

} // namespace epochscope
