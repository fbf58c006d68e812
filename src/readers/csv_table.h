#pragma once

#include "readers/files.h"
#include "samples/table.h"

namespace epochscope {

constexpr std::uint64_t maxTableBytes = 2ULL << 30U;
constexpr std::size_t maxTableColumns = 100'000;

/// Reads text separated by commas, semicolons, tabs or bars, with a header or without.
/// Throws an InputError that names the line at fault.
Table parseTable(std::string_view text, const Progress& progress);

} // namespace epochscope
