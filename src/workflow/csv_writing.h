#pragma once

#include <string>

namespace epochscope {

/// Text as a CSV cell that reads back the same: quoted where it must be.
std::string csvQuoted(std::string cell);

/// The same for a file that people open: behind an apostrophe if a spreadsheet would
/// run it as a formula. A label that is a plain number, such as -1, stays as it is.
std::string csvCell(std::string_view text);

} // namespace epochscope
