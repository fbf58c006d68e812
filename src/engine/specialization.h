#pragma once

#include "engine/plan.h"
#include "engine/workspace.h"

#include <string>

namespace epochscope {

/// A plan compiled into the kernels: the same functions with its records as constants.
struct Specialization {
    Specialization(const Device& device, const Variant& general, const Plan& plan, Stretch working);

    /// If not 0, one kernel runs all stages of all passes on this many groups, which wait for each other.
    unsigned residentGroups = 0;
    std::string source;
    std::vector<std::string> kernelNames; ///< Otherwise there is one for each of the plan's stages.
};

/// Whether the gain is worth a compiler's time.
bool gainsFromSpecializing(DeviceType device, const Variant& variant, const Plan& plan);

} // namespace epochscope
