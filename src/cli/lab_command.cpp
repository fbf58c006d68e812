#include "cli/commands.h"
#include "cli/design_options.h"
#include "workflow/lab_work.h"
#include "workflow/report_painting.h"
#include "workflow/session.h"

#include <fmt/core.h>

#include <iostream>

namespace epochscope::cli {
namespace {

struct LabOptions {
    std::vector<std::string> devices;
    std::string network;
    double seconds = lab::usualRaceSeconds;
    std::string sweep = "width";
    unsigned largest = lab::usualLargestSize;
    lab::LayerSize size;
    std::string source;
    std::string like = "simple";
    double timeLimit = OwnKernel{}.timeLimit;
    std::string csv;
    std::string png;
    bool asJson = false;

    [[nodiscard]] lab::Way way() const {
        return static_cast<lab::Way>(findChoice(choicesOf(lab::Way{}).first(5), like, "like"));
    }
    [[nodiscard]] std::size_t firstDevice() const {
        return chooseDevice(listDevices(), devices.empty() ? "auto" : devices.front());
    }
};

using Part = std::function<lab::Report(lab::Bench&, const LabOptions&)>;

lab::Bench benchFor(const LabOptions& options) {
    const auto all = listDevices();
    chooseDevice(all, "auto");
    lab::Bench bench{options.devices.empty() ? all : std::vector<Device>(), userProgramCache()};
    for (const std::string& wanted : options.devices) {
        bench.devices.push_back(all[chooseDevice(all, wanted)]);
    }
    bench.watcher = [shown = -1](const lab::Report&, double done) mutable {
        if (const auto tenths = static_cast<int>(done * 10);
            tenths > std::exchange(shown, std::max(shown, tenths))) {
            std::cerr << fmt::format("Measuring: {}%\n", 10 * tenths);
        }
    };
    return bench;
}

lab::Entrant entrantOf(const LabOptions& options) {
    const auto opened =
        options.network.empty() ? std::nullopt : std::optional(openFile(options.network, [](double) {}));
    return entrantFor(opened ? &*opened : nullptr);
}

lab::Report compareWithOwn(lab::Bench& bench, const LabOptions& options) {
    if (options.devices.size() > 1) {
        throw InputError("The kernels are compared on one device. Give --device once.");
    }
    constexpr std::uint64_t maxSourceBytes = 1U << 20U;
    const OwnKernel own{
        options.source.empty()
            ? ""
            : aboutFile(options.source, [&] { return readTextFile(options.source, maxSourceBytes); }),
        options.way(), options.size, options.firstDevice(), options.timeLimit};
    bench.devices = {listDevices().at(own.device)};
    validateSettings(own.size);
    const double seconds = own.source.empty() ? 0 : timeOwnKernel(own, [](double) {});
    lab::Report report = compareKernels(bench, options.size);
    if (seconds > 0) {
        addKernel(report, bench.devices[0].name, "yours", own.way, own.size, seconds);
    }
    return report;
}

void runPart(const Part& part, const LabOptions& options, bool printsCurves) {
    const auto application = startApplication(!options.png.empty());
    lab::Bench bench = benchFor(options);
    const lab::Report report = part(bench, options);
    std::cout << (options.asJson ? jsonText(report.rows) + '\n' : reportText(report, printsCurves));
    for (const std::string& failure : report.failures) {
        std::cerr << failure << '\n';
    }
    if (!options.csv.empty()) {
        writeFile(options.csv, reportCsv(report));
    }
    if (!options.png.empty()) {
        saveReportPicture(report, options.png);
    }
    if (!report.failures.empty()) {
        throw std::runtime_error("Not all of it could be measured.");
    }
}

/// The child process of `timeOwnKernel`.
void runOwnKernel(const LabOptions& options) {
    const std::string source(std::istreambuf_iterator<char>(std::cin), {});
    Json answer;
    try {
        answer["seconds"] =
            lab::timeKernel(listDevices().at(options.firstDevice()), options.way(), source, options.size, {});
    } catch (const std::exception& error) {
        answer["error"] = error.what();
    }
    std::cerr << '\n' << jsonText(answer) << '\n';
}

void addKernelOptions(CLI::App& command, LabOptions& options) {
    for (const auto& setting : lab::LayerSize::settings()) {
        addSettingOption(command, setting,
                         [&](const Json& value) { setting.set(options.size, readSetting(value, setting)); });
    }
    command.add_option("--like", options.like,
                       "The kernel whose launch and order of weights yours has: " +
                           listNames(choicesOf(lab::Way{}).first(5)) + ".");
}

} // namespace

void addLabCommand(CLI::App& app) {
    const auto options = std::make_shared<LabOptions>();
    CLI::App* command =
        app.add_subcommand("lab", "Measure what the devices can do, and why.")->require_subcommand(1);
    const auto add = [&](const char* name, const char* help, bool printsCurves, const Part& part) {
        CLI::App* sub = command->add_subcommand(name, help);
        sub->add_option("--device", options->devices,
                        "As for `train`. Repeat it for several. Default: all. `kernels` takes one, by "
                        "default the best.")
            ->allow_extra_args(false);
        sub->add_option("--csv", options->csv, "Save the numbers in this file.");
        sub->add_option("--png", options->png, "Save the picture in this file.");
        sub->add_flag("--json", options->asJson, "Print JSON.");
        sub->callback([=] { runPart(part, *options, printsCurves); });
        return sub;
    };
    const char* networkHelp = "Data, a design or a project. Default: a network of 256,128 on small pictures.";
    add("card", "What each driver reports, and what each device measures.", false,
        [](auto& bench, auto&) { return lab::measureCards(bench); });
    CLI::App* race =
        add("race", "Train one network on each device in turn.", false,
            [](auto& bench, auto& chosen) { return lab::race(bench, entrantOf(chosen), chosen.seconds); });
    race->add_option("network", options->network, networkHelp);
    race->add_option("--seconds", options->seconds, "The most for each. Default: 20.")
        ->check(CLI::PositiveNumber);
    CLI::App* scaling = add("scaling", "Speed-up against the size of the network or the batch.", true,
                            [](auto& bench, auto& chosen) {
                                return lab::measureScaling(
                                    bench, parseChoice<lab::Sweep>(chosen.sweep, "sweep"), chosen.largest);
                            });
    scaling->add_option("--sweep", options->sweep, listNames(choicesOf(lab::Sweep{})) + ".");
    scaling->add_option("--largest", options->largest, "The last size. Default: 2048.")
        ->check(CLI::Range(4, 8192));
    CLI::App* kernels = add("kernels", "One layer written in six ways.", false, compareWithOwn);
    addKernelOptions(*kernels, *options);
    kernels->add_option("--source", options->source, "A kernel of your own, to run beside them.");
    kernels->add_option("--time-limit", options->timeLimit, "Seconds for that kernel. Default: 30.")
        ->check(CLI::PositiveNumber);
    add("profile", "Where one step spends its time.", false, [](auto& bench, auto& chosen) {
        return lab::profile(bench, entrantOf(chosen));
    })->add_option("network", options->network, networkHelp);
    add("addition", "Add two vectors, call by call.", true,
        [](auto& bench, auto&) { return lab::addVectors(bench); });

    CLI::App* child = command->add_subcommand("own-kernel")->group("");
    child->add_option("--device", options->devices);
    addKernelOptions(*child, *options);
    child->callback([options] { runOwnKernel(*options); });
}

} // namespace epochscope::cli
