#include "cli/commands.h"
#include "experiments/model_report.h"

#include <QGuiApplication>

#include <iostream>

namespace epochscope::cli {

std::unique_ptr<QCoreApplication> startApplication(bool paints) {
    static int count = 1;
    static std::string name = "epochscope-cli";
    static char* arguments = name.data();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    return paints ? std::make_unique<QGuiApplication>(count, &arguments)
                  : std::make_unique<QCoreApplication>(count, &arguments);
}

void addReportCommand(CLI::App& app) {
    struct Options : RunOptions {
        std::string page;
        std::string device;
    };
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand("report", "Judge a run beside its baselines, as one HTML file.");
    options->addTo(*command);
    command->add_option("-o,--output", options->page,
                        "The file to write. Default: the project's name with .html, in the current folder.");
    addDeviceOption(*command, options->device);
    command->callback([options] {
        const auto application = startApplication(true);
        const Path page = options->page.empty() ? Path(options->project).filename().replace_extension(".html")
                                                : Path(options->page);

        const auto run = std::make_shared<const SavedRun>(options->open());
        expectHarmless(page, run->design);
        const Opened opened = aboutFile(options->project, [&] { return openSavedRun(run, [](double) {}); });
        Backend backend = openDevice(options->device);
        Session session(backend, opened);
        writeFile(page, modelReport(session, listRuns(options->project), [](double) {}));
        std::cerr << "Saved " << pathText(page) << ".\n";
    });
}

} // namespace epochscope::cli
