#pragma once

#include "workflow/goals.h"

namespace epochscope::studio {

/// The goals of a lesson that are still open, and where to keep the proof of those that get met.
struct Assignment {
    std::map<std::size_t, Goal> goals; ///< By their step.
    Path project;

    /// Takes out the goals that `standing` meets, and returns their steps.
    std::vector<std::size_t> takeMet(const Standing& standing) {
        std::vector<std::size_t> steps;
        std::erase_if(goals, [&](const auto& open) {
            return standing.meets(open.second) && (steps.push_back(open.first), true);
        });
        return steps;
    }
};

} // namespace epochscope::studio
