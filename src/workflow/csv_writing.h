#pragma once

#include <string>

namespace epochscope {

/// Text as a CSV cell: quoted where it must be, and behind an apostrophe if a spreadsheet would
/// run it as a formula. A label that is a plain number, such as -1, stays as it is.
std::string csvCell(std::string_view text);

} // namespace epochscope
