#pragma once

#include "engine/model_state.h"
#include "project/design.h"
#include "samples/encoding.h"
#include "training/history.h"
#include "training/switches.h"

// A project is one SQLite file of runs. Messages name the file.
namespace epochscope {

constexpr int projectFormatVersion = 1;
constexpr const char* projectExtension = ".epochscope";

/// All that prediction needs, and all that is needed to train on.
struct SavedRun {
    Design design; ///< As the run began. Its edits hold later changes.
    Encoding encoding;
    std::string device; ///< The one it began on.
    History history;
    ModelState state;
    Switches switches = {};

    bool operator==(const SavedRun&) const = default;
};

/// Told by its name or its content.
bool isProjectFile(const Path& file);

/// Throws now what `addRun` would throw after hours of training. Changes nothing.
void expectCanAddRun(const Path& project);

/// Creates the project if need be, and returns the run's number, from 1. All or nothing is written.
std::int64_t addRun(const Path& project, const SavedRun& run);

/// 0 if it has none.
std::int64_t countRuns(const Path& project);

/// A Hopfield network has no run: its design is all there is to keep.
void addHopfieldDesign(const Path& project, const Design& design);
std::vector<Design> readHopfieldDesigns(const Path& project);

/// The latest, unless a number is given.
SavedRun readRun(const Path& project, std::optional<std::int64_t> number = {});

} // namespace epochscope
