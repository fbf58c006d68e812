#pragma once

#include "project/project_file.h"

// New runs that start from what an old one has learnt.
namespace epochscope {

/// Where a run can be taken up again, ascending: its checkpoints, and before a fork those of its ancestors.
std::vector<Moment> momentsOf(const Path& project, std::int64_t run);
/// There must be one at least.
Moment nearestOf(const std::vector<Moment>& moments, double step);

/// A run with all that the old one had at that moment. It is in no project until it is kept.
SavedRun forkAt(const Path& project, Moment moment);
/// A run of `design` from step 0, with the weights of `from` carried into its larger network.
/// Throws an InputError if they cannot be.
SavedRun grownFrom(const SavedRun& from, const Design& design);

} // namespace epochscope
