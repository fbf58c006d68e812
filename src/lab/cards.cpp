#include "lab/limits.h"
#include "lab/parts.h"
#include "network/text.h"
#include "opencl/api.h"

#include <fmt/format.h>

namespace epochscope::lab {
namespace {

/// Writes each fact twice: for people and for programs.
struct CardWriter {
    Plot& plot;
    Json row;

    void add(const char* key, const char* label, const Json& value, const std::string& text) {
        plot.entries.push_back({label, text});
        row[key] = value;
    }
    void add(const char* key, const char* label, const std::string& text) { add(key, label, text, text); }
    void heading(const char* label) { plot.entries.push_back({label, {}}); }
};

void addReported(CardWriter& card, const Device& device) {
    const cl::Device handle(device.id, true);
    const auto addBytes = [&](const char* key, const char* label, std::uint64_t bytes) {
        card.add(key, label, bytes, bytesText(bytes));
    };
    card.heading("The driver reports");
    card.add("type", "Type", typeName(device.type),
             device.type == DeviceType::Accelerator ? "accelerator"
                                                    : (device.type == DeviceType::Gpu ? "GPU" : "CPU"));
    card.add("platform", "Platform", device.platform);
    card.add("driver", "Driver", device.driver, handle.getInfo<CL_DRIVER_VERSION>());
    card.add("compute_units", "Compute units", device.computeUnits,
             fmt::format("{} at {} MHz", device.computeUnits, device.megahertz));
    addBytes("memory", "Memory", device.memory);
    addBytes("largest_buffer", "Largest buffer", device.largestBuffer);
    addBytes("local_memory", "Local memory", handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    card.add("largest_group", "Largest work-group", device.largestGroup,
             fmt::format("{} work-items", device.largestGroup));
}

void addMeasured(CardWriter& card, const Limits& limits) {
    const auto addBytes = [&](const char* key, const char* label, double rate) {
        card.add(key, label, rate / 1e9, rateText(rate, "B/s"));
    };
    card.heading("Measured here");
    card.add("gflops", "Multiply-adds in fp32", limits.flops / 1e9, rateText(limits.flops, "FLOP/s"));
    if (limits.tensorFlops > 0) {
        card.add("tensor_gflops", "On tensor cores in tf32", limits.tensorFlops / 1e9,
                 rateText(limits.tensorFlops, "FLOP/s"));
    }
    addBytes("bandwidth_gb_s", "Memory bandwidth", limits.bandwidth);
    addBytes("upload_gb_s", "Transfer to it", limits.upload);
    addBytes("download_gb_s", "Transfer from it", limits.download);
    card.add("launch_us", "A launch", limits.launch * 1e6, timeText(limits.launch));
    card.add("launch_and_wait_us", "A launch and a wait", limits.launchAndWait * 1e6,
             timeText(limits.launchAndWait));
}

void addSelfTest(CardWriter& card, const Device& device, const ProgramCache& cache) {
    Backend backend(device, cache);
    const Variant& variant = backend.variantFor(Precision::Tf32);
    card.add("self_test", "Self-test",
             backend.notes().empty()
                 ? "passed"
                 : fmt::format("passed on slower kernels. {}", fmt::join(backend.notes(), " ")));
    card.add("kernels", "Kernel path",
             fmt::format("{}, {}", variant.name(), describe(variant.precision).name));
}

} // namespace

Report measureCards(const Bench& bench) {
    Report report;
    const auto names = namesOf(bench.devices);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Device& device = bench.devices[i];
        const auto show = [&](double part) {
            bench.watcher(report, (static_cast<double>(i) + part) / static_cast<double>(names.size()));
        };
        CardWriter card{report.plots.emplace_back(Plot{Plot::Kind::Facts, names[i]}), {{"device", names[i]}}};
        report.attempt(names[i], [&] {
            addReported(card, device);
            show(0);
            const Limits limits = measureLimits(device, bench.cache);
            addMeasured(card, limits);
            report.findings.push_back(fmt::format(
                "{} does {:.0f} operations in the time that it reads or writes one float, and {:.3g} "
                "million in the time of one launch.",
                names[i], limits.flops / limits.bandwidth * sizeof(float),
                limits.flops * limits.launch / 1e6));
        });
        show(0.5);
        if (!report.attempt(names[i], [&] { addSelfTest(card, device, bench.cache); })) {
            card.add("self_test", "Self-test", "failed");
        }
        // A device has one row, with its last failure in it.
        for (; report.rows.size() > i; report.rows.erase(i)) {
            card.row.update(report.rows[i]);
        }
        report.rows.push_back(card.row);
    }
    return report;
}

} // namespace epochscope::lab
