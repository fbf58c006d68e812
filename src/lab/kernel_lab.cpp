#include "lab/kernel_timing.h"
#include "lab/limits.h"

#include <fmt/core.h>

namespace epochscope::lab {
namespace {

/// Operations for each byte that a kernel asks of global memory. For the engine, whose tiles vary, it is
/// each byte that the layer has.
double intensityOf(Way way, const LayerSize& size) {
    const double samples = size.samples;
    const double neurons = size.neurons;
    const double tile = 4.0 * tileSideOf(size);
    // Floats fetched for each multiply-add.
    const std::array floats{2.0,
                            2.0,
                            1 + 1 / std::min<double>(size.group, neurons),
                            1 + 1 / std::min<double>(size.group, samples),
                            1 / std::min(tile, samples) + 1 / std::min(tile, neurons),
                            1 / samples + 1 / neurons};
    return 2 / (sizeof(float) * (floats.at(static_cast<std::size_t>(way)) + 1.0 / size.inputs));
}

Series roofOf(const std::string& name, double flops, double bandwidth, double farthest) {
    const double ridge = flops / bandwidth;
    return {
        name,
        Series::Style::Guide,
        {{0.1, 0.1 * bandwidth / 1e9}, {ridge, flops / 1e9}, {2 * std::max(farthest, ridge), flops / 1e9}}};
}

std::string against(double seconds, double baseline) {
    // Closer than this, two runs of one kernel may differ as much.
    constexpr double noise = 1.1;
    if (seconds * noise > baseline && seconds < baseline * noise) {
        return "about as fast as";
    }
    return seconds < baseline ? factorText(baseline / seconds) + " as fast as"
                              : factorText(seconds / baseline) + " as slow as";
}

void explain(Report& report, const std::map<Way, double>& times) {
    using enum Way;
    if (times.size() < choicesOf(Way{}).size()) {
        return;
    }
    const bool isCoalesced = times.at(Coalesced) < times.at(Simple);
    const double simplest = times.at(isCoalesced ? Coalesced : Simple);
    const char* baseline = isCoalesced ? "the coalesced kernel" : "the simple kernel";
    const double local = std::min(times.at(LocalInputs), times.at(LocalWeights));
    report.findings.push_back(fmt::format(
        "Coalesced reads are {} the simple kernel. {}", against(times.at(Coalesced), times.at(Simple)),
        times.at(Coalesced) * 1.1 < times.at(Simple)
            ? "This device gains when neighbouring work-items read neighbouring floats."
            : "That is the mark of a device whose work-items run one after another, or of a layer or a "
              "work-group too small to tell."));
    report.findings.push_back(fmt::format(
        "A published study found that local memory, for inputs or for weights, did not beat the simple "
        "kernel. {} "
        "With inputs there it is {} {}, and with weights {} it. Either saves at most half of the reads, "
        "which a cache may save anyway.",
        local * 1.1 >= times.at(Simple) ? "That holds here."
        : local * 1.1 < simplest        ? "Here that does not hold."
                                 : fmt::format("Here it is {} that one, but gains nothing beyond coalescing.",
                                               against(local, times.at(Simple))),
        against(times.at(LocalInputs), simplest), baseline, against(times.at(LocalWeights), simplest)));
    report.findings.push_back(fmt::format(
        "Tiles use each fetched float many times, and are {} {}. The engine is {} the tiles. "
        "A dot above the sloping roof is fed from the cache.",
        against(times.at(Tiled), simplest), baseline, against(times.at(Engine), times.at(Tiled))));
}

} // namespace

Choices choicesOf(Way) {
    static constexpr std::array<Choice, 6> choices{{
        {"simple", "A work-item for each neuron", "The loop that anyone would write first."},
        {"coalesced", "Coalesced reads", "Neighbouring work-items read neighbouring weights."},
        {"local-inputs", "Inputs in local memory", "A work-group shares a window of the sample."},
        {"local-weights", "Weights in local memory", "A work-group shares a window of one neuron's weights."},
        {"tiled", "Tiles with register blocking",
         "A work-group shares both, and each work-item keeps sixteen sums."},
        {"engine", "The engine's own", "What training runs. It chooses its own work-groups."},
    }};
    return choices;
}

Settings<LayerSize> LayerSize::settings() {
    static const std::array all{
        settingFor<LayerSize, &LayerSize::samples>({"samples", "Samples", "The rows of the batch.", 1, 2048}),
        settingFor<LayerSize, &LayerSize::inputs>(
            {"inputs", "Inputs", "The values that each neuron sees.", 1, 4096}),
        settingFor<LayerSize, &LayerSize::neurons>({"neurons", "Neurons", "The layer's width.", 1, 4096}),
        settingFor<LayerSize, &LayerSize::group>(
            {"group", "Work-group",
             "The work-items in a group. Tiles take the largest square of 1, 4, 16, 64 or 256 within it.", 1,
             1024}),
    };
    return all;
}

void addKernel(Report& report, const std::string& device, const std::string& name, Way way,
               const LayerSize& size, double seconds) {
    const double flops = size.operations() / seconds;
    report.plots.at(0).entries.push_back({name, timeText(seconds), seconds});
    report.plots.at(1).series.push_back({name, Series::Style::Dot, {{intensityOf(way, size), flops / 1e9}}});
    report.rows.push_back({{"device", device},
                           {"kernel", name},
                           {"us", seconds * 1e6},
                           {"gflops", flops / 1e9},
                           {"flops_per_byte", intensityOf(way, size)}});
}

Report compareKernels(const Bench& bench, const LayerSize& size) {
    validateSettings(size);
    const Device& device = bench.devices.at(0);
    Report report;
    report.plots = {{Plot::Kind::Bars, fmt::format("Time on {}", device.name)},
                    {Plot::Kind::Curves, "Roofline", "operations for each byte fetched", "GFLOP/s"}};
    report.attempt(device.name, [&] {
        const Limits limits = measureLimits(device, bench.cache);
        report.plots[1].series.push_back(
            roofOf(device.hasTensorCores ? "roofs: fp32 below, tensor cores above" : "roof", limits.flops,
                   limits.bandwidth, intensityOf(Way::Engine, size)));
        if (device.hasTensorCores) {
            report.plots[1].series.push_back(
                roofOf({}, limits.tensorFlops, limits.bandwidth, intensityOf(Way::Engine, size)));
        }
    });
    std::map<Way, double> times;
    const auto add = [&](Way way, const std::string& name, const std::function<double()>& time) {
        bench.watcher(report, static_cast<double>(way) / static_cast<double>(choicesOf(way).size()));
        report.attempt(fmt::format("{} on {}", name, device.name), [&] {
            const double seconds = time();
            times.try_emplace(way, seconds);
            addKernel(report, device.name, name, way, size, seconds);
        });
    };
    for (const Way way : {Way::Simple, Way::Coalesced, Way::LocalInputs, Way::LocalWeights, Way::Tiled}) {
        add(way, describe(way).name,
            [&] { return timeKernel(device, way, sourceOf(way, device), size, bench.cache); });
    }
    const auto engineAt = [&](Precision precision) {
        Backend backend(device, bench.cache, variantsFor(device), true);
        return timeEngine(backend, precision, size);
    };
    add(Way::Engine, "engine", [&] { return engineAt(Precision::Fp32); });
    if (device.hasTensorCores) {
        add(Way::Engine, "engine, tf32", [&] { return engineAt(Precision::Tf32); });
    }
    explain(report, times);
    return report;
}

} // namespace epochscope::lab
