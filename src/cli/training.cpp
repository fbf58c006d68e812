#include "cli/training.h"

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "network/layer_text.h"
#include "network/text.h"
#include "training/doctor.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"
#include "workflow/run_keeper.h"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <iostream>

namespace epochscope::cli {
namespace {

std::atomic<bool> wasInterrupted = false;

void noteInterrupt(int signal) {
    wasInterrupted = true;
    std::signal(signal, SIG_DFL);
}

Json metricsJson(const std::optional<Metrics>& metrics) {
    if (!metrics) {
        return nullptr;
    }
    const auto orNull = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    if (metrics->accuracy) {
        return {{"loss", metrics->loss}, {"accuracy", *metrics->accuracy}};
    }
    return {{"loss", metrics->loss},
            {"mae", orNull(metrics->meanAbsoluteError)},
            {"rmse", orNull(metrics->rootMeanSquaredError)},
            {"r2", orNull(metrics->rSquared)},
            {"mae_over_std", orNull(metrics->errorOverDeviation)}};
}

void announceDesign(const Opened& opened) {
    const Dataset& dataset = *opened.dataset;
    const Network network = networkOf(opened.design, dataset.encoding);
    std::vector<std::string> targets;
    targets.reserve(dataset.encoding.targets.size());
    for (const Feature& target : dataset.encoding.targets) {
        targets.push_back(epochscope::quoted(target.name));
    }
    if (network.replicates) {
        targets = {"its own inputs"};
    }
    for (const ColumnFacts& column : dataset.survey.columns) {
        if (!column.remark.empty()) {
            std::cerr << fmt::format("Column {}: {}\n", epochscope::quoted(column.name), column.remark);
        }
    }
    for (const std::string& note : dataset.notes) {
        std::cerr << note << '\n';
    }
    std::cerr << fmt::format("Data: {} samples to train on, {} to validate; predicting {} ({})\n",
                             dataset.split.training.size(), dataset.split.validation.size(),
                             fmt::join(targets, ", "),
                             network.classifies ? fmt::format("{} classes", dataset.encoding.classes.size())
                                                : "regression")
              << fmt::format("Network: {} in, hidden layers {}, {} out; {} weights\n", network.inputs,
                             layersText(opened.design.hidden), network.outputs(), network.weightCount());
}

std::string howToGoOn(const Session& session, const Path& project) {
    return fmt::format("To go on with it: epochscope-cli resume \"{}\" --run {}", pathText(project),
                       session.number());
}

void announceDiagnosis(Session& session) {
    if (const auto diagnosis = Doctor(session.backend(), session.run()).examine()) {
        std::cerr << fmt::format("Doctor: {} Remedy: {}.\n", diagnosis->finding, diagnosis->remedy);
    }
}

} // namespace

void StartOptions::addTo(CLI::App& command) {
    command.add_option("input", input, "A table, images, an IDX or NumPy file, or a design (.json).")
        ->required();
    command.add_option("-o,--project", project,
                       "The project to add to. Default: the input's name, in the current folder.");
    addDeviceOption(command, device);
    command.add_flag("--json", asJson, "Print the results as JSON.");
    design.addTo(command);
}

Start startFrom(const StartOptions& options) {
    const Json design = options.design.appliedTo(designJsonFor(options.input));
    // A GPU's driver takes about as long to start as a large file takes to read.
    auto starting = std::async(std::launch::async, [&] { return openDevice(options.device); });
    const Opened opened = openDesign(design, [](double) {});
    if (opened.design.hopfield) {
        throw InputError(options.input +
                         ": A Hopfield network is not trained in steps. Open it in the studio.");
    }
    const Path input = options.input;
    const std::string name =
        kindOf(input) == FileKind::Design ? pathText(input.stem()) : dataName(opened.design.data);
    const Path project = options.project.empty() ? name + projectExtension : options.project;
    expectCanAddRun(project);
    announceDesign(opened);

    return {design, opened, project, starting.get()};
}

std::function<bool()> catchInterrupts() {
    std::signal(SIGINT, noteInterrupt);
    std::signal(SIGTERM, noteInterrupt);
    return [] { return wasInterrupted.load(); };
}

void trainToTheEnd(Session& session, const Path& project, bool asJson) {
    Run& run = session.run();
    announceDevice(session.backend(), run.model().variant());
    RunKeeper keeper(project, {&session});
    const auto isInterrupted = catchInterrupts();
    try {
        if (session.number() == 0) {
            keeper.begin();
        }
        for (ProgressBar bar; !run.isOver() && !isInterrupted(); bar.update(run)) {
            run.advance();
            keeper.watch();
        }
        keeper.flush();
    } catch (const std::runtime_error& error) {
        keeper.settle();
        throw std::runtime_error(session.number() == 0
                                     ? error.what()
                                     : fmt::format("{}\nThe run is kept as it was last saved. {}",
                                                   error.what(), howToGoOn(session, project)));
    }
    if (run.diverged()) {
        throw std::runtime_error(run.failure());
    }
    if (!run.isOver()) {
        throw std::runtime_error(
            fmt::format("Interrupted after step {}, and saved. {}", run.step(), howToGoOn(session, project)));
    }
    const Json summary = summaryOf(session, project);
    announceDiagnosis(session);
    asJson ? void(std::cout << jsonText(summary) << '\n') : printSummary(summary);
    if (run.model().isCompiling()) {
        std::cout.flush();
        std::signal(SIGINT, SIG_DFL);
        std::cerr << "The run is saved. Waiting for the driver to finish faster kernels for this network's "
                     "next run.\n";
    }
}

Json summaryOf(Session& session, const Path& project) {
    const Run& run = session.run();
    const Results results = session.results();
    if (results.keptEpoch) {
        std::cerr << fmt::format(
            "The weights of epoch {:.4g} did best in validation, and are the ones kept.\n",
            *results.keptEpoch);
    }
    return {{"steps", run.step()},
            {"seconds", run.seconds()},
            {"weights_sha256", results.weightsSha256},
            {"train", metricsJson(results.training)},
            {"validation", metricsJson(results.validation)},
            {"test", metricsJson(results.test)},
            {"device", session.backend().device().name},
            {"precision", describe(run.model().variant().precision).name},
            {"project", pathText(project)},
            {"run", session.number()}};
}

void printSummary(const Json& summary) {
    for (const char* part : {"train", "validation", "test"}) {
        if (summary[part].is_null()) {
            continue;
        }
        std::cout << fmt::format("{:<10}", part);
        for (const auto& [key, value] : summary[part].items()) {
            if (value.is_number()) {
                std::cout << (key == "accuracy" ? fmt::format("  accuracy {:.2f}%", 100 * value.get<double>())
                                                : fmt::format("  {} {:<8.4g}", key, value.get<double>()));
            }
        }
        std::cout << '\n';
    }
    std::cout << fmt::format("{} steps in {:.2f} s, saved as run {} of {}\n", summary["steps"].dump(),
                             summary["seconds"].get<double>(), summary["run"].dump(),
                             summary["project"].get<std::string>());
}

} // namespace epochscope::cli
