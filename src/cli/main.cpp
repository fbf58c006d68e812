#include "cli/commands.h"
#include "network/input_error.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <iostream>

namespace {

enum ExitStatus : std::uint8_t { Done, WorkFailed, BadInput };

ExitStatus run(int argc, char** argv) {
    using namespace epochscope::cli;
    CLI::App app("Trains neural networks on any OpenCL device.", "epochscope-cli");
    app.set_version_flag("--version", "EpochScope " EPOCHSCOPE_VERSION);
    app.require_subcommand(0, 1);
    addDevicesCommand(app);
    addTrainCommand(app);
    addPredictCommand(app);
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
        std::cerr << "epochscope-cli: " << epochscope::messageOf(error) << '\n';
        return dynamic_cast<const epochscope::InputError*>(&error) != nullptr ? BadInput : WorkFailed;
    }
}
