#pragma once

#include "samples/data_settings.h"
#include "samples/table.h"

namespace epochscope {

/// Points between about -1 and 1, with the target in the last column.
Table generateTable(const DataSettings& settings);

} // namespace epochscope
