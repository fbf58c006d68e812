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

/// Data, a design, or a project's latest run.
Opened openFile(const Path& file, const Progress& progress);

/// The design as it stood at the end of the run, or after `count` of its edits.
Design withEdits(const SavedRun& run, std::size_t count = SIZE_MAX);

/// Loads a run's data, which must be as it was.
Opened openSavedRun(const std::shared_ptr<const SavedRun>& run, const Progress& progress);

/// A project's run, checked to be whole. The latest, unless a number is given.
SavedRun openRun(const Path& project, std::optional<std::int64_t> number = {});

} // namespace epochscope
