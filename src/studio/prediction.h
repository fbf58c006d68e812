#pragma once

#include "samples/dataset.h"

namespace epochscope::studio {

/// What the run's network, as it stood, made of some samples.
struct Prediction {
    std::shared_ptr<const Dataset> trainedOn;
    std::shared_ptr<const Encoded> asked;
    std::vector<float> answers;
};

/// Cases as a table, each from a text for each of the encoding's inputs.
Table typedCases(const Encoding& encoding, const std::vector<std::vector<std::string>>& cases);
/// The other way: what one of a table's encoded samples had in each input column.
std::vector<std::string> inputTextsOf(const Dataset& dataset, std::uint32_t row);

} // namespace epochscope::studio
