#pragma once

#include "readers/files.h"
#include "samples/table.h"

namespace epochscope {

constexpr std::uint64_t maxTableBytes = (2ULL << 30U) - 1;
constexpr std::size_t maxTableColumns = 100'000;
constexpr std::size_t maxTableCells = 1'000'000'000;

/// Reads text separated by commas, semicolons, tabs, bars or runs of blanks, with a header or without.
/// Throws an InputError that names the line at fault.
Table parseTable(std::string_view text, const Progress& progress);

/// The same for a `SheetText`, whose rows may be short.
Table parseSheet(std::string_view text, const Progress& progress);

} // namespace epochscope
