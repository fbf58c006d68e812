#pragma once

#include "samples/dataset.h"
#include "workflow/typed_cases.h"

namespace epochscope::studio {

/// What the run's network, as it stood, made of some samples.
struct Prediction {
    std::shared_ptr<const Dataset> trainedOn;
    std::shared_ptr<const Encoded> asked;
    std::vector<float> answers;
};

/// Whether a column of numbers has only whole ones.
inline bool isWhole(const Dataset& dataset, const Feature& feature) {
    return feature.position < dataset.survey.columns.size() &&
           dataset.survey.columns[feature.position].isWhole;
}

/// What one of a table's encoded samples had in each input column.
std::vector<std::string> inputTextsOf(const Dataset& dataset, std::uint32_t row);

} // namespace epochscope::studio
