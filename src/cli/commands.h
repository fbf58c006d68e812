#pragma once

#include "engine/backend.h"
#include "project/saved_run.h"

#include <CLI/App.hpp>
#include <QCoreApplication>

// Each adds its subcommand, which throws an InputError for bad input and anything else for failed work.
namespace epochscope::cli {

void addDevicesCommand(CLI::App& app);
void addInspectCommand(CLI::App& app);
void addTrainCommand(CLI::App& app);
void addResumeCommand(CLI::App& app);
void addSweepCommand(CLI::App& app);
void addPredictCommand(CLI::App& app);
void addReportCommand(CLI::App& app);
void addExportCommand(CLI::App& app);
void addImportCommand(CLI::App& app);
void addCheckCommand(CLI::App& app);
void addLabCommand(CLI::App& app);
void addBenchCommand(CLI::App& app);

/// Only a picture needs fonts, and even that needs no display.
std::unique_ptr<QCoreApplication> startApplication(bool paints);
/// A project and one of its runs.
struct RunOptions {
    std::string project;
    std::optional<std::int64_t> run;

    void addTo(CLI::App& command);
    /// Says on standard error which run it is.
    [[nodiscard]] SavedRun open() const;
};
void addDeviceOption(CLI::App& command, std::string& device);
Backend openDevice(const std::string& wanted, bool portableOnly = false, bool profiles = false);

/// Says on standard error what will run the kernels.
void announceDevice(const Backend& backend, const Variant& variant);

} // namespace epochscope::cli
