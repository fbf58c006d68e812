#include "cli/commands.h"
#include "cli/design_options.h"
#include "cli/progress_bar.h"
#include "network/layer_text.h"
#include "network/text.h"
#include "workflow/data_loading.h"
#include "workflow/defaults.h"
#include "workflow/session.h"

#include <fmt/format.h>

#include <future>
#include <iostream>

namespace epochscope::cli {
namespace {

struct TrainOptions {
    std::string input;
    std::string project;
    std::string device;
    DesignOptions design;
    bool asJson = false;
};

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

void announceDesign(const Opened& opened) {
    const Dataset& dataset = *opened.dataset;
    const Network network = networkOf(opened.design, dataset.encoding);
    std::vector<std::string> targets;
    targets.reserve(dataset.encoding.targets.size());
    for (const Feature& target : dataset.encoding.targets) {
        targets.push_back(epochscope::quoted(target.name));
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

void train(const TrainOptions& options) {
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

    Backend backend = starting.get();
    Session session(backend, opened);
    Run& run = session.run();
    announceDevice(backend, run.model().variant());
    for (ProgressBar bar; !run.isOver(); bar.update(run)) {
        run.advance();
    }
    if (run.diverged()) {
        throw std::runtime_error(run.failure());
    }

    const std::int64_t number = session.save(project);
    const Results results = session.results();
    if (results.keptEpoch) {
        std::cerr << fmt::format(
            "The weights of epoch {:.4g} did best in validation, and are the ones kept.\n",
            *results.keptEpoch);
    }
    const Json summary{{"steps", run.step()},
                       {"seconds", run.seconds()},
                       {"weights_sha256", results.weightsSha256},
                       {"train", metricsJson(results.training)},
                       {"validation", metricsJson(results.validation)},
                       {"test", metricsJson(results.test)},
                       {"device", backend.device().name},
                       {"precision", describe(run.model().variant().precision).name},
                       {"project", pathText(project)},
                       {"run", number}};
    if (options.asJson) {
        std::cout << jsonText(summary) << '\n';
    } else {
        printSummary(summary);
    }
    if (run.model().isCompiling()) {
        std::cout.flush();
        std::cerr << "The run is saved. Waiting for the driver to finish faster kernels for this network's "
                     "next run.\n";
    }
}

} // namespace

void addTrainCommand(CLI::App& app) {
    const auto options = std::make_shared<TrainOptions>();
    CLI::App* command = app.add_subcommand(
        "train",
        "Train a network and add the run to a project. Whatever is left out is chosen from the data.");
    command
        ->add_option("input", options->input,
                     "A table, an IDX images file, a folder like Fashion-MNIST's, or a design (.json).")
        ->required();
    command->add_option("-o,--project", options->project,
                        "The project to add the run to. Default: the input's name, in the current folder.");
    addDeviceOption(*command, options->device);
    command->add_flag("--json", options->asJson, "Print the results as JSON.");
    options->design.addTo(*command);
    command->callback([options] { train(*options); });
}

} // namespace epochscope::cli
