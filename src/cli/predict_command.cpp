#include "cli/commands.h"
#include "experiments/sweep.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"
#include "workflow/opening.h"
#include "workflow/prediction.h"
#include "workflow/replicator.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {

void RunOptions::addTo(CLI::App& command) {
    command.add_option("project", project, "A project that `train`, `sweep` or the studio saved.")
        ->required();
    command.add_option(
        "--run", run,
        "The run to use. Default: the latest that did not diverge, or after a sweep its winner.");
}

SavedRun RunOptions::open() const {
    SavedRun saved = openRun(project, run);
    const bool isChosen = saved.facts.sweep > 0 && !run;
    const bool isEarly =
        isChosen && std::ranges::count(runsOfSweep(project, saved.facts.sweep), RunStatus::Unfinished,
                                       [](const RunSummary& each) { return each.facts.status; }) > 0;
    std::cerr << fmt::format("Using run {} of {}{}{}.\n", saved.number, project,
                             isEarly ? ", the best so far of an unfinished sweep"
                                     : (isChosen ? ", its sweep's winner in validation" : ""),
                             saved.facts.status == RunStatus::Finished ||
                                     (saved.facts.hasGrown && saved.facts.step == 0)
                                 ? ""
                                 : fmt::format(", which stopped unfinished after step {}", saved.facts.step));
    return saved;
}

void addPredictCommand(CLI::App& app) {
    struct Options : RunOptions {
        std::string data;
        std::string device;
        bool wantsCodes = false;
    };
    const auto options = std::make_shared<Options>();
    CLI::App* command =
        app.add_subcommand("predict", "Print a trained network's answers for new data, as CSV.");
    options->addTo(*command);
    command
        ->add_option("data", options->data,
                     "A table, an image or a set of images. Targets need not be in it.")
        ->required();
    command->add_flag("--codes", options->wantsCodes,
                      "For a replicator, print what its narrowest layer makes of each sample.");
    addDeviceOption(*command, options->device);
    command->callback([options] {
        const SavedRun run = options->open();
        Encoded encoded =
            loadSamples(options->data, run.design.data, run.encoding, Targets::Skipped, [](double) {});
        Backend backend = openDevice(options->device);
        announceDevice(backend, backend.variantFor(Precision::Fp32, run.encoding.inputShape().isImage()));
        for (const std::string& remark : encoded.remarks) {
            std::cerr << options->data << ": " << remark << '\n';
        }
        if (options->wantsCodes) {
            Replicator(backend, networkOf(run.design, run.encoding), run.state.model.weights)
                .writeCodes(backend.upload(std::make_shared<Samples>(std::move(encoded.samples))), std::cout);
            return;
        }
        const std::size_t rows = encoded.samples.rows;
        writePredictions(run.encoding, predictWith(backend, run, std::move(encoded.samples)), rows,
                         encoded.files, std::cout);
    });
}

} // namespace epochscope::cli
