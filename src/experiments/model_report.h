#pragma once

#include "workflow/session.h"

namespace epochscope {

/// One HTML page that needs nothing beside it: the run's design and history, its judgement beside the
/// baselines, its score on the test set, and how it compares with the project's other `runs`.
/// Needs a QGuiApplication, for its fonts.
std::string modelReport(Session& session, std::span<const RunSummary> runs, const Progress& progress);

} // namespace epochscope
