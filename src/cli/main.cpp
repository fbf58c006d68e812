#include "cli/commands.h"
#include "workflow/exit_status.h"
#include "workflow/session.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace {

using namespace epochscope;

ExitStatus run(int argc, char** argv) {
    using namespace epochscope::cli;
    prepareDrivers();
    CLI::App app("Trains neural networks on any OpenCL device.", "epochscope-cli");
    app.set_version_flag("--version", "EpochScope " EPOCHSCOPE_VERSION);
    app.set_help_all_flag("--help-all", "Print the help of every command.");
    app.require_subcommand(0, 1);
    addDevicesCommand(app);
    addInspectCommand(app);
    addTrainCommand(app);
    addResumeCommand(app);
    addSweepCommand(app);
    addPredictCommand(app);
    addReportCommand(app);
    addExportCommand(app);
    addImportCommand(app);
    addCheckCommand(app);
    addLabCommand(app);
    addBenchCommand(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? Done : BadInput;
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return BadInput;
    }
    if (!std::cout.flush()) {
        throw std::runtime_error("The results could not be written. Check that the disk has room.");
    }
    return Done;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "epochscope-cli: " << messageOf(error) << '\n';
        return exitStatusOf(error);
    }
}
