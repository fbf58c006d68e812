#include "cli/commands.h"
#include "cli/training.h"
#include "network/layer_text.h"
#include "workflow/branching.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {
namespace {

struct ResumeOptions {
    std::string project;
    std::optional<std::int64_t> run;
    std::optional<std::int64_t> sweep;
    std::string device;
    std::optional<double> forkEpoch;
    std::optional<std::string> layers;
    Json live = Json::object();
    bool asJson = false;

    [[nodiscard]] bool changesRun() const { return forkEpoch || layers || !live.empty(); }
};

/// Only the kind of device that a run was on gives the bits that it would have had.
Backend deviceFor(const ResumeOptions& options, const std::string& last) {
    const auto devices = listDevices();
    const auto same = std::ranges::find(devices, last, &Device::name);
    Backend backend = openDevice(options.device == "auto" && same != devices.end()
                                     ? std::to_string(same - devices.begin() + 1)
                                     : options.device);
    if (!last.empty() && backend.device().name != last) {
        std::cerr << fmt::format(
            "The run was on {}. On another device its last digits may come out differently.\n", last);
    }
    return backend;
}

SavedRun startingPointOf(const ResumeOptions& options, std::int64_t number) {
    SavedRun run =
        options.forkEpoch ? readRun(options.project, number) : openRunToGoOn(options.project, number);
    if (options.forkEpoch && !momentsOf(options.project, number).empty()) {
        const auto stepsInEpoch = static_cast<double>(run.facts.stepsInEpoch);
        run = forkAt(options.project,
                     nearestOf(momentsOf(options.project, number), *options.forkEpoch * stepsInEpoch));
        std::cerr << fmt::format("Forking run {} at its nearest checkpoint, epoch {:.4g}.\n", number,
                                 static_cast<double>(run.state.model.step) / stepsInEpoch);
    } else if (run.facts.status == RunStatus::Diverged) {
        throw InputError(fmt::format(
            "{}: Run {} diverged. Fork it before that with --from-epoch and a lower --rate, or train anew.",
            options.project, number));
    }
    if (options.layers) {
        Design design = withEdits(run);
        design.weights.clear();
        design.hidden = parseLayers(*options.layers, firstActivation(design.hidden));
        run = grownFrom(run.state.model.weights.empty() ? openRun(options.project, number) : run, design);
    }
    return run;
}

void resume(const ResumeOptions& options) {
    expectCanAddRun(options.project);
    const std::int64_t latest = countRuns(options.project);
    const SavedRun last = readRun(options.project, options.run.value_or(options.sweep.value_or(latest)));
    if (options.sweep && (last.facts.sweep == 0 || options.run || options.changesRun())) {
        throw InputError("--sweep takes the number of one of a sweep's runs, and no changes.");
    }
    if (last.facts.sweep > 0 && !options.run && !options.changesRun()) {
        Backend backend = deviceFor(options, lastDeviceOf(readRun(options.project, last.facts.sweep)));
        DataShelf shelf;
        finishSweep(backend, options.project, last.facts.sweep, shelf, options.asJson);
        return;
    }
    const std::int64_t number =
        options.run.value_or(last.facts.sweep > 0 ? usualRunOf(options.project) : latest);
    const auto run = std::make_shared<const SavedRun>(startingPointOf(options, number));
    const Opened opened = aboutFile(options.project, [&] { return openSavedRun(run, [](double) {}); });
    TrainingSettings settings = opened.design.training;
    readSettings(options.live, "The options", settings);

    Backend backend = deviceFor(options, lastDeviceOf(*run));
    Session session(backend, opened);
    session.retune(settings);
    if (!session.run().isOver()) {
        std::cerr << fmt::format("Going on from run {}, at step {} of {}.\n", number, session.run().step(),
                                 session.run().totalSteps());
    } else if (options.changesRun() && (run->number == 0 || settings != opened.design.training)) {
        throw InputError(
            fmt::format("Run {} has already trained for {} epochs. Give --epochs a larger total.", number,
                        session.run().step() / session.run().stepsInEpoch()));
    } else {
        std::cerr << fmt::format("Run {} has finished. To train it longer, give --epochs a larger total.\n",
                                 number);
    }
    trainToTheEnd(session, options.project, options.asJson);
    if (run->number > 0 && run->facts.status != RunStatus::Finished && session.number() != run->number) {
        std::cerr << fmt::format(
            "Another program went on with run {} meanwhile, so this is kept as run {}.\n", run->number,
            session.number());
    }
}

} // namespace

void addResumeCommand(CLI::App& app) {
    const auto options = std::make_shared<ResumeOptions>();
    CLI::App* command =
        app.add_subcommand("resume", "Go on with a run or a sweep, train it longer, or fork it.");
    command->add_option("project", options->project, "A project that `train`, `sweep` or the studio saved.")
        ->required();
    command->add_option("--run", options->run,
                        "The run to go on with. Default: the latest, with the rest of its sweep.");
    command->add_option("--sweep", options->sweep,
                        "An earlier sweep to go on with, by the number of one of its runs.");
    command
        ->add_option("--from-epoch", options->forkEpoch,
                     "Fork a new run from the checkpoint nearest to this epoch.")
        ->check(CLI::NonNegativeNumber);
    command->add_option("--layers", options->layers,
                        "Start a new run with wider layers or one more, and what this one has learnt.");
    for (const auto& setting : TrainingSettings::settings()) {
        if (setting.live) {
            addSettingOption(*command, setting, [options, &setting](const Json& value) {
                options->live[setting.key] = value;
            })->group("From here on");
        }
    }
    addDeviceOption(*command, options->device);
    command->add_flag("--json", options->asJson, "Print the results as JSON.");
    command->callback([options] { resume(*options); });
}

} // namespace epochscope::cli
