#pragma once

#include "lab/kernel_lab.h"
#include "workflow/opening.h"

// What the window and the command line share of the device lab, beyond its measurements.
namespace epochscope {

/// The design's network or, for null, a mid-sized one that needs no file.
lab::Entrant entrantFor(const Opened* opened);

/// A column for each key of any row.
std::string reportCsv(const lab::Report& report);
/// Its lists and findings as plain text. `withCurves` adds the points of its curves.
std::string reportText(const lab::Report& report, bool withCurves);

struct OwnKernel {
    std::string source;
    lab::Way way = lab::Way::Simple; ///< Decides the launch and the order of the weights.
    lab::LayerSize size;
    std::size_t device = 0; ///< Among all that are listed.
    double timeLimit = 30;  ///< In seconds, with compiling.
};

/// Checks and times it in a child process, so that no mistake in it can end this one. Returns seconds,
/// or throws a std::runtime_error that says what went wrong. Needs a QCoreApplication.
double timeOwnKernel(const OwnKernel& kernel, const Progress& progress);

/// The compiler's errors in such a message, by their lines from 1.
std::map<int, std::string> errorsByLine(const std::string& message);

} // namespace epochscope
