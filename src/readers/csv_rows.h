#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace epochscope {

/// Trimmed and without their quotes.
using Cells = std::vector<std::string>;

/// Calls `onRow` with each row that has a filled cell and the line it ends on, until it returns false.
/// Throws an InputError if a quote is never closed.
void splitRows(std::string_view text, char separator,
               const std::function<bool(const Cells&, std::uint32_t line)>& onRow);

/// The cells up to the last that is filled.
std::size_t filledWidth(const Cells& cells);

} // namespace epochscope
