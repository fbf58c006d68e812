#pragma once

#include "samples/dataset.h"

namespace epochscope::studio {

/// What the run's network, as it stood, made of some samples.
struct Prediction {
    std::shared_ptr<const Dataset> trainedOn;
    std::shared_ptr<const Encoded> asked;
    std::vector<float> answers;
};

/// One case as a table, from a text for each of the encoding's inputs.
Table typedCase(const Encoding& encoding, const std::vector<std::string>& texts);

} // namespace epochscope::studio
