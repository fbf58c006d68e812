#pragma once

#include "samples/table.h"

namespace epochscope {

/// A FANN training file: the counts of samples, inputs and outputs, then the numbers. Nothing if the
/// text is something else. Throws an InputError if it is one but its counts are wrong.
std::optional<Table> parseFann(std::string_view text);

} // namespace epochscope
