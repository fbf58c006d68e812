#pragma once

#include "workflow/session.h"

// Whether a lesson's goals are met and its locks kept. The studio and `check` both judge through this.
namespace epochscope {

/// Where a model stands at one moment.
struct Standing {
    std::map<Measure, double> measures; ///< Only those that it has.
    Json controls;                      ///< As `controlsOf` gives them.

    [[nodiscard]] bool holds(const Bound& bound) const;
    [[nodiscard]] bool has(const std::string& control, const std::string& choice) const;
    [[nodiscard]] bool meets(const Goal& goal) const;
};

/// A run is judged where its history is, so that the pace cannot change which goals are met.
bool isJudgedNow(const Run& run);

Standing standingOf(Session& session);
Standing standingOf(const Hopfield& network, const Recall& recall);

/// All of a design that decides a result, by the name of its control.
Json controlsOf(const Design& design);

/// The label of a control in which `changed` differs from `start`, although the lesson does not open it.
std::optional<std::string> brokenLock(const Lesson& lesson, const Design& start, const Design& changed);

/// Those of a lesson's controls that no student can change.
Json fixedControlsOf(const Design& design);

/// `start` with the goal's solution. Throws an InputError if that is no design, or breaks a lock.
Design solved(const Design& start, const Goal& goal);

struct Grade {
    std::vector<bool> met; ///< For each step that has a goal.
    std::vector<std::string> remarks;
};

/// Scores every run of a project anew, from its weights. A goal is met if a run that keeps the locks meets
/// it.
Grade gradeProject(Backend& backend, const Design& lesson, const Path& project);

} // namespace epochscope
