#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace epochscope {

/// Trimmed and without their quotes.
using Cells = std::span<const std::string>;

/// Calls `onRow` with each row that has a filled cell and the line it ends on, until it returns false.
/// If the text ends inside quotes, returns the line after which they open.
std::optional<std::uint32_t> splitRows(std::string_view text, char separator,
                                       const std::function<bool(Cells, std::uint32_t line)>& onRow,
                                       std::uint32_t firstLine = 1);

/// The cells up to the last that is filled.
std::size_t filledWidth(Cells cells);

/// Replaces each run of `blanks` between cells with one tab, and drops those at a line's ends.
std::string collapseRuns(std::string_view text, std::string_view blanks);

} // namespace epochscope
