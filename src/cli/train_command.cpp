#include "cli/commands.h"
#include "cli/training.h"

namespace epochscope::cli {

void addTrainCommand(CLI::App& app) {
    const auto options = std::make_shared<StartOptions>();
    CLI::App* command = app.add_subcommand(
        "train",
        "Train a network and add the run to a project. Whatever is left out is chosen from the data.");
    options->addTo(*command);
    command->callback([options] {
        Start start = startFrom(*options);
        Session session(start.backend, start.opened);
        trainToTheEnd(session, start.project, options->asJson);
    });
}

} // namespace epochscope::cli
