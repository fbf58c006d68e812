#pragma once

#include "cli/design_options.h"
#include "experiments/sweep.h"
#include "workflow/session.h"

// What `train`, `resume` and `sweep` share.
namespace epochscope::cli {

/// The options of a command that starts from data or a design.
struct StartOptions {
    std::string input;
    std::string project;
    std::string device;
    DesignOptions design;
    bool asJson = false;

    void addTo(CLI::App& command);
};

struct Start {
    Json design;
    Opened opened;
    Path project;
    Backend backend;
};

/// Loads the data, says what was read, and sees that the project can be written.
Start startFrom(const StartOptions& options);

/// From now on, the first Ctrl+C or request to end only sets what the function returns.
std::function<bool()> catchInterrupts();

/// Trains, keeps the run in the project all the while, and prints its results.
void trainToTheEnd(Session& session, const Path& project, bool asJson);
/// The keys that `train --json` prints.
Json summaryOf(Session& session, const Path& project);
void printSummary(const Json& summary);

/// Trains what is left of the sweep, and prints its comparison and its winner.
void finishSweep(Backend& backend, const Path& project, std::int64_t sweep, DataShelf& shelf, bool asJson);

} // namespace epochscope::cli
