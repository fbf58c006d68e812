#include "cli/commands.h"
#include "cli/training.h"
#include "export/exporting.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {
namespace {

/// The model itself needs only the project.
std::shared_ptr<const Dataset> samplesIfAny(const SavedRun& run) {
    try {
        return openSavedRun(std::make_shared<const SavedRun>(run), [](double) {}).dataset;
    } catch (const InputError& error) {
        std::cerr << error.what() << " The export has no samples for train.py.\n";
        return nullptr;
    }
}

} // namespace

void addExportCommand(CLI::App& app) {
    struct Options : RunOptions {
        std::string format;
        std::string path;
        std::string device;
    };
    const auto options = std::make_shared<Options>();
    CLI::App* command =
        app.add_subcommand("export", "Write a run as a model for another program, with its preprocessing.");
    options->addTo(*command);
    command->add_option("--format", options->format, "One of " + listNames(choicesOf(ExportFormat{})) + ".")
        ->required();
    command->add_option("-o,--output", options->path, "The file to write, or for pytorch the folder.")
        ->required();
    addDeviceOption(*command, options->device);
    command->callback([options] {
        const auto format = parseChoice<ExportFormat>(options->format, "--format");
        const SavedRun run = options->open();
        const auto dataset = format == ExportFormat::Pytorch ? samplesIfAny(run) : nullptr;
        std::optional<Backend> backend;
        exportRun(run, dataset.get(), format, options->path,
                  [&]() -> Backend& { return backend.emplace(openDevice(options->device)); });
        std::cerr << fmt::format("Saved {}.{}\n", options->path,
                                 dataset ? " Its samples.safetensors holds your training data." : "");
    });
}

} // namespace epochscope::cli
