#include "lab/limits.h"
#include "lab/parts.h"

#include <fmt/core.h>

namespace epochscope::lab {
namespace {

void addProfile(Report& report, const std::string& name, const std::vector<StageTime>& stages, double peak,
                double stepSeconds) {
    Plot plot{Plot::Kind::Bars, name};
    double seconds = 0;
    double operations = 0;
    for (const StageTime& stage : stages) {
        seconds += stage.microseconds / 1e6;
        operations += 2 * stage.multiplyAdds;
    }
    for (const StageTime& stage : stages) {
        const double flops = 2 * stage.multiplyAdds / std::max(stage.microseconds, 1e-3) * 1e6;
        plot.entries.push_back({stage.ops,
                                timeText(stage.microseconds / 1e6) +
                                    (flops > 0 ? fmt::format(", {:.2g}% of peak", 100 * flops / peak) : ""),
                                stage.microseconds});
        report.rows.push_back({{"device", name},
                               {"stage", plot.entries.size()},
                               {"ops", stage.ops},
                               {"groups", stage.groups},
                               {"stage_us", stage.microseconds},
                               {"share_of_step", stage.microseconds / 1e6 / seconds},
                               {"gflops", flops / 1e9},
                               {"share_of_peak", flops / peak}});
    }
    report.plots.push_back(std::move(plot));
    report.findings.push_back(
        fmt::format("On {} the stages add up to {}, each in a launch of its own. As training schedules them, "
                    "a step takes {}: {:.2g}% of the {} measured as its peak.",
                    name, timeText(seconds), timeText(stepSeconds), 100 * operations / stepSeconds / peak,
                    rateText(peak, "FLOP/s")));
}

} // namespace

Report profile(const Bench& bench, const Entrant& entrant) {
    Workload workload = entrant.workload();
    // Noise has nothing to learn, and at the design's own rate might diverge.
    workload.settings.rate = 1e-6;
    Report report;
    const auto names = namesOf(bench.devices);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Device& device = bench.devices[i];
        const auto show = [&](double part) {
            bench.watcher(report, (static_cast<double>(i) + part) / static_cast<double>(names.size()));
        };
        report.attempt(names[i], [&] {
            Backend timed(device, bench.cache, variantsFor(device), true);
            const auto stages = timeStages(timed, workload);
            show(0.4);
            Backend backend(device, bench.cache);
            const double step = timeStep(backend, workload) / 1e6;
            show(0.8);
            const Variant& variant =
                backend.variantFor(workload.settings.precision, workload.network.inputShape().isImage());
            const Limits limits = measureLimits(device, bench.cache, variant.precision);
            addProfile(report, names[i], stages,
                       variant.body == TileBody::TensorCores ? limits.tensorFlops : limits.flops, step);
        });
    }
    report.findings.emplace_back("A product is given as rows × columns × depth. “Learn” is a layer's "
                                 "gradient with the optimiser's update.");
    return report;
}

} // namespace epochscope::lab
