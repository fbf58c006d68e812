#pragma once

#include "samples/encoding.h"

namespace epochscope {

/// Cases as a table, each from a text for each of the encoding's inputs.
Table typedCases(const Encoding& encoding, const std::vector<std::vector<std::string>>& cases);
/// Days since 1970 as one would type them, to the minute.
std::string dateText(double days);

} // namespace epochscope
