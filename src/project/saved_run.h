#pragma once

#include "project/design.h"
#include "samples/encoding.h"
#include "training/run_state.h"

namespace epochscope {

enum class RunStatus : std::uint8_t { Unfinished, Finished, Diverged, Stopped };
Choices choicesOf(RunStatus);

/// A run of a project, after so many steps.
struct Moment {
    std::int64_t run = 0;
    std::uint64_t step = 0;
    bool operator==(const Moment&) const = default;
};

/// How a run stands, and where it came from.
struct RunFacts {
    RunStatus status = RunStatus::Finished;
    std::string failure = {};
    std::uint64_t step = 0; ///< Of its last checkpoint.
    std::uint64_t stepsInEpoch = 1;
    bool classifies = true;
    double measureScale = 1; ///< Turns a history's measure into the figure that people see.
    std::optional<Moment> parent = {};
    std::int64_t sweep = 0;         ///< The number of the first run of its sweep, if it is in one.
    bool stopsEarly = false;        ///< Whether that sweep stops its poor runs.
    std::uint32_t dataChecksum = 0; ///< 0 if unknown.
    std::int64_t revision = 0;      ///< Counts its saves, so that two programs cannot both go on with it.
    bool isRelative = false; ///< Whether its mean error is in standard deviations, for want of one unit.
    std::uint16_t dataOutline = 0; ///< Tells one table from another, however it is split or encoded.
    bool hasGrown =
        false; ///< Whether it began with learnt weights: its parent's in a larger network, or imported ones.
    bool operator==(const RunFacts&) const = default;
};

/// A run without its weights and its encoding: enough to list it and to compare it.
struct RunSummary {
    std::int64_t number = 0;
    Design design; ///< As the run began. Its edits hold later changes.
    RunFacts facts;
    History history;
    Bookmark bookmark;

    /// That of the weights which it has now, or had when it was last validated.
    [[nodiscard]] std::optional<Reading> validation() const;
};

/// All that prediction needs, and all that is needed to train on.
struct SavedRun {
    Design design; ///< As the run began. Its edits hold later changes.
    Encoding encoding;
    std::string device;  ///< The one it began on.
    RunState state = {}; ///< Without weights if it has yet to start.
    RunFacts facts = {};
    std::int64_t number = 0;              ///< In its project, from 1. 0 if it is in none yet.
    std::vector<ModelState> earlier = {}; ///< Further checkpoints to store. Reading leaves it empty.
    bool operator==(const SavedRun&) const = default;
};

/// A run's checkpoints thin out to between 16 and 64 by its size, and to 32 MB, but for the first, the best,
/// the last and any that was forked.
std::size_t checkpointsToKeep(std::uint64_t weights);

Json factsJson(const RunFacts& facts, const Bookmark& bookmark);
/// Throws an InputError.
std::pair<RunFacts, Bookmark> readFacts(const Json& json);

} // namespace epochscope
