#include "cli/commands.h"
#include "cli/training.h"
#include "experiments/effects.h"
#include "experiments/rate_finder.h"
#include "workflow/report_painting.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {
namespace {

struct SweepOptions : StartOptions {
    SweepPlan plan;
    std::vector<std::string> variations;
    bool findsRate = false;
    std::string png;
};

Json contendersJson(const Comparison& comparison) {
    Json list = Json::array();
    for (const Contender& contender : comparison.contenders()) {
        Json& entry = list.emplace_back(Json{{"settings", Json::object()}, {"median", nullptr}});
        for (const std::string& key : comparison.keys()) {
            entry["settings"][key] = contender.settings.at(key);
        }
        if (const auto& score = contender.score) {
            const double scale = contender.runs.front()->facts.classifies ? 0.01 : 1;
            entry.update({{"median", scale * score->median},
                          {"low", scale * score->low},
                          {"high", scale * score->high}});
        }
        for (const RunSummary* run : contender.runs) {
            const auto reading = run->validation();
            const auto measure =
                run->facts.classifies
                    ? std::pair("accuracy", 1.0)
                    : std::pair(run->facts.isRelative ? "mae_over_std" : "mae", run->facts.measureScale);
            entry["runs"].push_back(
                {{"run", run->number},
                 {"seed", run->design.training.seed},
                 {"status", describe(run->facts.status).name},
                 {"validation",
                  reading ? Json{{"loss", reading->loss}, {measure.first, reading->measure * measure.second}}
                          : Json()}});
        }
    }
    return list;
}

void printContenders(const Comparison& comparison) {
    std::cout << fmt::format("{:<12}{:<22}{:<6}{}\n", "validation", "spread", "runs", "settings");
    for (const Contender& contender : comparison.contenders()) {
        const auto text = [&](double score) {
            return scoreText(score, contender.runs.front()->facts.classifies);
        };
        const auto& score = contender.score;
        std::cout << fmt::format(
            "{:<12}{:<22}{:<6}{}{}\n", score ? text(score->median) : "-",
            score && contender.counted.size() > 1 ? text(score->low) + " to " + text(score->high) : "",
            contender.runs.size(), comparison.labelOf(contender),
            contender.troubles().empty() ? "" : " (" + contender.troubles() + ")");
    }
    std::cout << comparison.verdict() << '\n';
}

void printRate(const SweepOptions& options, Start& start) {
    const RateTrial trial = findRate(start.backend, start.opened, [](double) {});
    Json json{{"rate", trial.rate ? Json(*trial.rate) : Json()}, {"trials", Json::array()}};
    for (const auto& [rate, loss] : trial.plot.series.front().points) {
        json["trials"].push_back({{"rate", rate}, {"loss", loss}});
        std::cout << (options.asJson ? "" : fmt::format("rate {:<8g} loss {:.4g}\n", rate, loss));
    }
    std::cout << (options.asJson ? jsonText(json) : trial.finding) << '\n';
    if (!options.png.empty()) {
        saveReportPicture({{}, {trial.plot}, {trial.finding}, {}}, options.png);
    }
}

void sweep(SweepOptions& options) {
    for (const std::string& text : options.variations) {
        const std::size_t sign = std::min(text.find('='), text.size());
        options.plan.variations.push_back(
            parseVariation(text.substr(0, sign), text.substr(std::min(sign + 1, text.size()))));
    }
    const std::size_t count = options.plan.runCount();
    const auto application = options.png.empty() ? nullptr : startApplication(true);
    Start start = startFrom(options);
    if (options.findsRate) {
        printRate(options, start);
        return;
    }
    DataShelf shelf(start.opened);
    const std::int64_t number = addSweep(start.project, start.design, start.opened, options.plan, shelf);
    std::cerr << fmt::format("Sweeping up to {} runs on {}.\n", count, start.backend.device().name);
    finishSweep(start.backend, start.project, number, shelf, options.asJson);
    if (!options.png.empty()) {
        const auto runs = runsOfSweep(start.project, number);
        const Comparison comparison(runs);
        saveReportPicture({{}, effectsOf(comparison), {comparison.verdict()}, {}}, options.png);
    }
}

} // namespace

void finishSweep(Backend& backend, const Path& project, std::int64_t sweep, DataShelf& shelf, bool asJson) {
    const auto isInterrupted = catchInterrupts();
    const Stopwatch clock;
    try {
        runSweep(backend, project, sweep, shelf, [&, shown = 0](double done) mutable {
            if (isInterrupted()) {
                throw std::runtime_error("Interrupted.");
            }
            if (const auto tenths = static_cast<int>(10 * done); tenths > shown) {
                shown = tenths;
                std::cerr << fmt::format("{}% after {:.1f} s\n", 10 * tenths, clock.seconds());
            }
        });
    } catch (const InputError&) {
        throw;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("{} The sweep is kept. To go on with it: epochscope-cli resume \"{}\" --sweep {}",
                        error.what(), pathText(project), sweep));
    }
    const double seconds = clock.seconds();
    const auto runs = runsOfSweep(project, sweep);
    const Comparison comparison(runs);
    if (!asJson) {
        printContenders(comparison);
    }
    if (comparison.winner() == nullptr) {
        throw std::runtime_error("Every run diverged. Try lower rates.");
    }
    // Only now that the choice is made is the test set scored, and only for the winner.
    const auto winner = std::make_shared<const SavedRun>(openRun(project, comparison.winner()->number));
    Session session(backend, {withEdits(*winner), shelf.get(winner->design.data), winner});
    Json summary = summaryOf(session, project);
    if (asJson) {
        summary.update({{"sweep_seconds", seconds},
                        {"verdict", comparison.verdict()},
                        {"choices", contendersJson(comparison)}});
        std::cout << jsonText(summary) << '\n';
    } else {
        std::cout << "The winner:\n";
        printSummary(summary);
    }
}

void addSweepCommand(CLI::App& app) {
    const auto options = std::make_shared<SweepOptions>();
    CLI::App* command = app.add_subcommand(
        "sweep", "Train many networks, compare them in validation, and keep them all in a project.");
    CLI::Option* vary = command
                            ->add_option("--vary", options->variations,
                                         "A setting and its values: rate=0.001,0.01, layers=32/64,64, or "
                                         "with --random rate=1e-4..0.1. Repeat it for several.")
                            ->allow_extra_args(false)
                            ->type_name("KEY=VALUES")
                            ->group("Sweep");
    for (const auto& setting : SweepPlan::settings()) {
        addSettingOption(*command, setting, [options, &setting](const Json& value) {
            setting.set(options->plan, readSetting(value, setting));
        })->group("Sweep");
    }
    command
        ->add_flag(
            "--stop-early", options->plan.stopsEarly,
            "Stop the worse half of the choices after a quarter of their epochs, and again after half.")
        ->group("Sweep");
    command
        ->add_flag("--find-rate", options->findsRate,
                   "Instead, try twelve rates briefly and suggest one. Nothing is saved.")
        ->excludes(vary)
        ->group("Sweep");
    command->add_option("--png", options->png, "Save a plot of each setting's effect in this file.")
        ->group("Sweep");
    options->addTo(*command);
    command->callback([options] { sweep(*options); });
}

} // namespace epochscope::cli
