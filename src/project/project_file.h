#pragma once

#include "project/saved_run.h"

// A project is one SQLite file of runs. Messages name the file.
namespace epochscope {

constexpr int projectFormatVersion = 1;
constexpr const char* projectExtension = ".epochscope";

/// As the sweep of runs that are kept together, it becomes the number of the first.
constexpr std::int64_t newSweep = -1;

/// Told by its name or its content.
bool isProjectFile(const Path& file);

/// Throws an InputError if writing `file` would destroy a project, or the data of `design`.
void expectHarmless(const Path& file, const Design& design);

/// Throws now what `addRun` would throw after hours of training. Changes nothing.
void expectCanAddRun(const Path& project);

/// Creates the project if need be, and returns each run's number. All or nothing is written. A run with a
/// number is brought up to date, unless another program has done so meanwhile: then it is added as a new one.
std::vector<std::int64_t> keepRuns(const Path& project, std::span<const SavedRun> runs);
inline std::int64_t addRun(const Path& project, const SavedRun& run) {
    return keepRuns(project, std::span(&run, 1)).front();
}
/// Adds all runs, or `only` one, to another project, and returns the last number there.
std::int64_t copyRuns(const Path& from, const Path& to, std::optional<std::int64_t> only = {});

std::vector<RunSummary> listRuns(const Path& project);
/// Their steps, ascending, and where the run came from.
std::pair<std::vector<std::uint64_t>, RunFacts> checkpointsOf(const Path& project, std::int64_t number);
/// 0 if it has none.
std::int64_t countRuns(const Path& project);

/// A Hopfield network has no run: its design is all there is to keep.
void addHopfieldDesign(const Path& project, const Design& design);
std::vector<Design> readHopfieldDesigns(const Path& project);

/// With the model of its last checkpoint, or of that at `step`.
SavedRun readRun(const Path& project, std::int64_t number, std::optional<std::uint64_t> step = {});

} // namespace epochscope
