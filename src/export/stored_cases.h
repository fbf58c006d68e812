#pragma once

#include "engine/backend.h"
#include "export/portable_model.h"

namespace epochscope {

/// Raw samples for the self-test, and what the engine answers.
struct StoredCases {
    std::size_t count = 3;
    std::vector<float> inputs; ///< None for images, which a formula makes.
    std::vector<float> answers;
};

StoredCases storedCasesOf(const PortableModel& model, Backend& backend);

/// In C, value `i` of the image of case `test`.
constexpr const char* storedImageFormula = "(i % 97 * 7 + test * 80) % 256";

} // namespace epochscope
