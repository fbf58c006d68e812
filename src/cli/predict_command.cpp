#include "cli/commands.h"
#include "workflow/data_loading.h"
#include "workflow/opening.h"
#include "workflow/prediction.h"

#include <iostream>

namespace epochscope::cli {

void addPredictCommand(CLI::App& app) {
    struct Options {
        std::string project;
        std::string data;
        std::optional<std::int64_t> run;
        std::string device;
    };
    const auto options = std::make_shared<Options>();
    CLI::App* command =
        app.add_subcommand("predict", "Print a trained network's answers for new data, as CSV.");
    command->add_option("project", options->project, "A project that `train` or the studio saved.")
        ->required();
    command
        ->add_option("data", options->data,
                     "A table, an image or a set of images. Targets need not be in it.")
        ->required();
    command->add_option("--run", options->run, "The run to use. Default: the latest.");
    addDeviceOption(*command, options->device);
    command->callback([options] {
        const SavedRun run = openRun(options->project, options->run);
        Encoded encoded =
            loadSamples(options->data, run.design.data, run.encoding, Targets::Skipped, [](double) {});
        Backend backend = openDevice(options->device);
        announceDevice(backend, backend.variantFor(Precision::Fp32, run.encoding.inputShape().isImage()));
        for (const std::string& remark : encoded.remarks) {
            std::cerr << options->data << ": " << remark << '\n';
        }
        const std::size_t rows = encoded.samples.rows;
        writePredictions(run.encoding, predictWith(backend, run, std::move(encoded.samples)), rows,
                         encoded.files, std::cout);
    });
}

} // namespace epochscope::cli
