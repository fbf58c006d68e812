#include "cli/commands.h"
#include "cli/training.h"
#include "export/exporting.h"

#include <iostream>

namespace epochscope::cli {

void addImportCommand(CLI::App& app) {
    struct Options : StartOptions {
        std::string weights;
    };
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(
        "import", "Add a run with weights that were trained elsewhere to a project, and score it.");
    command
        ->add_option("--weights", options->weights,
                     "A safetensors file, for the layers of the design or the options.")
        ->required();
    options->addTo(*command);
    command->callback([options] {
        Start start = startFrom(*options);
        start.opened.run = std::make_shared<const SavedRun>(importedRun(start.opened, options->weights));
        Session session(start.backend, start.opened);
        session.noteKept(session.save(start.project));
        const Json summary = summaryOf(session, start.project);
        options->asJson ? void(std::cout << jsonText(summary) << '\n') : printSummary(summary);
    });
}

} // namespace epochscope::cli
