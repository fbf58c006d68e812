#pragma once

#include "engine/backend.h"

#include <CLI/App.hpp>

// Each adds its subcommand, which throws an InputError for bad input and anything else for failed work.
namespace epochscope::cli {

void addDevicesCommand(CLI::App& app);
void addInspectCommand(CLI::App& app);
void addTrainCommand(CLI::App& app);
void addPredictCommand(CLI::App& app);
void addCheckCommand(CLI::App& app);
void addLabCommand(CLI::App& app);
void addBenchCommand(CLI::App& app);

void addDeviceOption(CLI::App& command, std::string& device);
Backend openDevice(const std::string& wanted, bool portableOnly = false, bool profiles = false);

/// Says on standard error what will run the kernels.
void announceDevice(const Backend& backend, const Variant& variant);

} // namespace epochscope::cli
