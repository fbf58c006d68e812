#include "cli/commands.h"
#include "lab/bench.h"
#include "network/text.h"
#include "readers/files.h"

#include <fmt/format.h>

#include <cmath>
#include <iostream>

namespace epochscope::cli {
namespace {

struct Options {
    std::string file = ":/workloads.json";
    std::vector<std::string> names;
    std::string device;
    std::string precision = describe(TrainingSettings{}.precision).name;
    std::string schedule = "auto";
    bool portable = false;
    bool stages = false;
    bool asJson = false;
};

constexpr std::array<Choice, 3> schedules{{{"auto", "", ""}, {"launches", "", ""}, {"one-group", "", ""}}};

std::vector<std::pair<std::string, Workload>> chooseWorkloads(const Options& options) {
    constexpr std::uint64_t maxBytes = 1U << 20U;
    const Json all = parseJson(readTextFile(options.file, maxBytes));
    if (!all.is_object()) {
        throw InputError("The file must be an object in { } with a workload under each name.");
    }
    std::vector<std::string> names;
    for (const auto& item : all.items()) {
        names.push_back(item.key());
    }
    std::vector<std::pair<std::string, Workload>> chosen;
    for (const std::string& name : options.names.empty() ? names : options.names) {
        if (!all.contains(name)) {
            throw InputError(fmt::format("There is no workload {}. Choose from: {}.",
                                         epochscope::quoted(name), fmt::join(names, ", ")));
        }
        try {
            chosen.emplace_back(name, readWorkload(all[name]));
        } catch (const InputError& error) {
            throw InputError(name + ": " + error.what());
        }
    }
    return chosen;
}

void printStages(const Options& options, const std::string& name, const std::vector<StageTime>& stages) {
    for (const StageTime& stage : stages) {
        const Json result{{"workload", name},
                          {"ops", stage.ops},
                          {"groups", stage.groups},
                          {"stage_us", stage.microseconds}};
        std::cout << (options.asJson ? jsonText(result)
                                     : fmt::format("{:<12} {:>10.2f} µs {:>5} groups  {}", name,
                                                   stage.microseconds, stage.groups, stage.ops))
                  << '\n';
    }
}

void bench(const Options& options) {
    const auto precision = parseChoice<Precision>(options.precision, "precision");
    const auto schedule = static_cast<Schedule>(findChoice(schedules, options.schedule, "schedule"));
    auto workloads = aboutFile(options.file, [&] { return chooseWorkloads(options); });
    Backend backend = openDevice(options.device, options.portable, options.stages);
    std::string announced;
    for (auto& [name, workload] : workloads) {
        workload.settings.precision = precision;
        const Variant& variant = backend.variantFor(precision, workload.network.inputShape().isImage());
        if (std::exchange(announced, variant.name()) != variant.name()) {
            announceDevice(backend, variant);
        }
        if (options.stages) {
            printStages(options, name, timeStages(backend, workload));
            continue;
        }
        const double microseconds = timeStep(backend, workload, schedule);
        const Json result{{"workload", name},
                          {"precision", describe(variant.precision).name},
                          {"step_us", std::round(microseconds * 1000) / 1000},
                          {"device", backend.device().name}};
        std::cout << (options.asJson ? jsonText(result)
                                     : fmt::format("{:<12} {:>10.2f} µs a step", name, microseconds))
                  << '\n'
                  << std::flush;
    }
}

} // namespace

void addBenchCommand(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand("bench", "Time one training step of some networks.");
    command->add_option("file", options->file, "A JSON file of workloads. Default: the built-in ones.");
    command->add_option("--workloads", options->names, "The ones to time. Default: all.");
    addDeviceOption(*command, options->device);
    command->add_option("--precision", options->precision, listNames(choicesOf(Precision{})) + ".");
    command->add_option("--schedule", options->schedule, listNames(schedules) + ".");
    command->add_flag("--portable", options->portable, "Use only the kernels that every GPU gets.");
    command->add_flag("--stages", options->stages,
                      "Time each stage of a step instead, in a launch of its own.");
    command->add_flag("--json", options->asJson, "Print a JSON object a line.");
    command->callback([options] { bench(*options); });
}

} // namespace epochscope::cli
