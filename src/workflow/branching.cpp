#include "workflow/branching.h"

#include "network/growth.h"
#include "workflow/defaults.h"
#include "workflow/opening.h"

#include <algorithm>

namespace epochscope {

std::vector<Moment> momentsOf(const Path& project, std::int64_t run) {
    std::map<std::uint64_t, std::int64_t> runsByStep;
    for (std::optional<Moment> upTo = Moment{run, UINT64_MAX}; upTo;) {
        const auto [steps, facts] = checkpointsOf(project, upTo->run);
        for (const std::uint64_t step : steps) {
            if (step <= upTo->step) {
                runsByStep.try_emplace(step, upTo->run);
            }
        }
        const auto& parent = facts.parent;
        upTo = parent && !facts.hasGrown && parent->run < upTo->run
                   ? std::optional(Moment{parent->run, std::min(parent->step, upTo->step)})
                   : std::nullopt;
    }
    std::vector<Moment> moments;
    moments.reserve(runsByStep.size());
    for (const auto& [step, owner] : runsByStep) {
        moments.push_back({owner, step});
    }
    return moments;
}

Moment nearestOf(const std::vector<Moment>& moments, double step) {
    // Far beyond the end, a double could not tell the last moments apart.
    step = std::min(step, static_cast<double>(moments.back().step));
    return std::ranges::min(
        moments, {}, [&](const Moment& moment) { return std::abs(static_cast<double>(moment.step) - step); });
}

SavedRun forkAt(const Path& project, Moment moment) {
    SavedRun run = openRun(project, moment.run, moment.step);
    RunState& state = run.state;
    const auto isLater = [&](const auto& event) { return event.step > moment.step; };
    // Only the last state of the switches is kept.
    if (std::ranges::any_of(state.history.edits,
                            [&](const Edit& edit) { return isLater(edit) && edit.key == "weights"; })) {
        state.switches = {};
    }
    std::erase_if(state.history.points, isLater);
    std::erase_if(state.history.edits, isLater);
    const auto best =
        state.bookmark.best && !isLater(*state.bookmark.best) ? state.bookmark.best : std::nullopt;
    state.bookmark = {state.history.points.empty() ? 0 : state.history.points.back().seconds, {}, best};
    run.facts = {.status = RunStatus::Unfinished, .parent = moment, .dataChecksum = run.facts.dataChecksum};
    run.number = 0;
    return run;
}

SavedRun grownFrom(const SavedRun& from, const Design& design) {
    const auto weights = grownWeights(networkOf(from.design, from.encoding), from.state.model.weights,
                                      networkOf(design, from.encoding), design.training.seed);
    const auto parent = from.number > 0 ? Moment{from.number, from.state.model.step} : from.facts.parent;
    return {design,
            from.encoding,
            from.device,
            {.model = {0, weights}},
            {.status = RunStatus::Unfinished,
             .parent = parent,
             .dataChecksum = from.facts.dataChecksum,
             .hasGrown = true}};
}

} // namespace epochscope
