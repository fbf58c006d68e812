#pragma once

#include "samples/data_settings.h"
#include "samples/images.h"

namespace epochscope {

/// Points between about -1 and 1, with the target in the last column.
Table generateTable(const DataSettings& settings);

/// Grey pictures of 20 × 20 pixels, each with one small shape somewhere in it.
Images generateShapes(const DataSettings& settings);

} // namespace epochscope
