#pragma once

#include "project/project_file.h"
#include "samples/dataset.h"

namespace epochscope {

/// A complete design with its data loaded.
struct Opened {
    Design design;
    std::shared_ptr<const Dataset> dataset; ///< Null for a Hopfield network.
    std::shared_ptr<const SavedRun> run;    ///< Set if it came from a project.
};

enum class FileKind : std::uint8_t { Data, Design, Project };

FileKind kindOf(const Path& file);

/// The JSON of a design file, or of a design that only names a data file.
Json designJsonFor(const Path& dataOrDesign);

/// Loads the data, and chooses from it whatever `design` leaves out.
Opened openDesign(const Json& design, const Progress& progress);

/// Data, a design, or a project's usual run.
Opened openFile(const Path& file, const Progress& progress);

/// The design as it stood at the end of the run, or after `count` of its edits.
Design withEdits(Design design, const History& history, std::size_t count = SIZE_MAX);
inline Design withEdits(const SavedRun& run, std::size_t count = SIZE_MAX) {
    return withEdits(run.design, run.state.history, count);
}

/// Loads a run's data, which must be as it was.
Opened openSavedRun(const std::shared_ptr<const SavedRun>& run, const Progress& progress);

/// The latest run that has weights and did not diverge, or if that is of a sweep, the sweep's winner.
std::int64_t usualRunOf(const Path& project);
/// A project's run, checked to be whole, as it is now or was at a checkpoint. Without a number it is the
/// usual one.
SavedRun openRun(const Path& project, std::optional<std::int64_t> number = {},
                 std::optional<std::uint64_t> step = {});
/// The same, but it may be a run of a sweep that has yet to start.
SavedRun openRunToGoOn(const Path& project, std::int64_t number, std::optional<std::uint64_t> step = {});
/// Changes with any value of the samples, and with their split. Never 0.
std::uint32_t checksumOf(const Dataset& dataset);
/// Throws an InputError unless these are the samples that the run was trained on.
void expectSameData(const SavedRun& run, const Dataset& dataset, std::uint32_t checksum);

} // namespace epochscope
