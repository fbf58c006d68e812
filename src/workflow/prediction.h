#pragma once

#include "engine/backend.h"
#include "project/project_file.h"

#include <iosfwd>

namespace epochscope {

/// Writes CSV with a header and a row for each sample: each target in the user's own labels or
/// units, then the class probabilities.
void writePredictions(Backend& backend, const SavedRun& run, Samples samples, std::ostream& out);

} // namespace epochscope
