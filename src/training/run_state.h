#pragma once

#include "engine/model_state.h"
#include "engine/score.h"
#include "training/history.h"
#include "training/switches.h"

namespace epochscope {

struct Best {
    std::uint64_t step = 0;
    Reading validation;
    bool operator==(const Best&) const = default;
};

/// What a run carries from step to step, besides its model and its history.
struct Bookmark {
    double seconds = 0;
    Score sinceLastPoint = {};
    std::optional<Best> best = {};
    bool wentBack = false; ///< Whether it has finished, and taken the best weights for its own.
    bool operator==(const Bookmark&) const = default;
};

/// All that a run needs to go on exactly as if it had never stopped.
struct RunState {
    History history = {};
    ModelState model = {};
    Switches switches = {};
    Bookmark bookmark = {};
    ModelState bestModel = {}; ///< If the bookmark has a best.
    bool operator==(const RunState&) const = default;
};

} // namespace epochscope
