#pragma once

#include "engine/schedule.h"
#include "engine/tiling.h"

#include <span>

namespace epochscope {

/// Ops that need no wait for the whole device between them: one launch.
struct Stage {
    unsigned firstOp = 0;
    unsigned ops = 0;
    unsigned groups = 0;
    bool onlyAtStepEnd = false;
};

/// A pass's ops, cut into tiles and grouped into stages.
struct Plan {
    Schedule schedule = Schedule::Launches;
    Ops ops;
    Stage opening;             ///< Gathers a burst's first pass, if the others are gathered ahead.
    std::vector<Stage> stages; ///< With Schedule::OneGroup or Queue there is one.

    [[nodiscard]] std::span<const records::Op> opsOf(const Stage& stage) const {
        return std::span(ops).subspan(stage.firstOp, stage.ops);
    }
};

/// "forward 128×10×129, loss 128×10".
std::string describe(const Plan& plan, const Stage& stage);

Plan makePlan(PassOps ops, const Tiling& tiling, Schedule schedule);

} // namespace epochscope
