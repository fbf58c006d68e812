#pragma once

#include "engine/backend.h"
#include "project/project_file.h"

#include <iosfwd>

namespace epochscope {

/// Each sample's class probabilities or standardised outputs, from a saved run.
std::vector<float> predictWith(Backend& backend, const SavedRun& run, Samples samples);

/// Writes CSV with a header and a row for each sample: each target in the user's own labels or units,
/// then the class probabilities, then its file if it has one. Throws if an answer is not finite.
void writePredictions(const Encoding& encoding, std::span<const float> answers, std::size_t samples,
                      const std::vector<std::string>& files, std::ostream& out);

} // namespace epochscope
