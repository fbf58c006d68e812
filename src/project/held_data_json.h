#pragma once

#include "network/hopfield.h"
#include "network/json.h"
#include "network/typed_weights.h"
#include "samples/data_settings.h"

// What a design holds itself instead of naming a file. Reading throws an InputError.
namespace epochscope {

std::vector<DrawnPoint> readPoints(const Json& json);
Json pointsJson(const std::vector<DrawnPoint>& points, bool withClasses);

/// A list of lines, as one text.
std::string readLines(const Json& json, const std::string& key);
Json linesJson(const std::string& text);

TypedWeights readWeights(const Json& json);

/// Overwrites what `json` names.
Hopfield readHopfield(const Json& json, Hopfield network);
Json hopfieldJson(const Hopfield& network);

} // namespace epochscope
