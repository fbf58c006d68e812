#include "engine/kernel_files.h"
#include "lab/parts.h"
#include "opencl/device_error.h"
#include "opencl/small_program.h"
#include "training/stopwatch.h"

#include <fmt/format.h>

#include <numeric>

namespace epochscope::lab {
namespace {

constexpr std::size_t longest = 1U << 24U;

struct Vectors {
    explicit Vectors(std::size_t length) : a(length), b(length), sums(length) {
        std::iota(a.begin(), a.end(), 1.0F);
        std::ranges::transform(a, b.begin(), [](float value) { return 10 * value; });
    }

    std::vector<float> a, b, sums;
};

/// One whole addition, with nothing cached, timed call by call.
opencl::SmallProgram addOnce(Report& report, const Device& device, const std::string& name) {
    Vectors vectors(1U << 20U);
    Plot plot{Plot::Kind::Bars, name + ": a million sums"};
    Stopwatch clock;
    const auto lap = [&](const char* what) {
        const double seconds = std::exchange(clock, {}).seconds();
        plot.entries.push_back({what, timeText(seconds), seconds});
        report.rows.push_back({{"device", name}, {"step", what}, {"us", seconds * 1e6}});
    };
    const auto queue = std::make_shared<opencl::Queue>(device);
    lap("make a context and a queue");
    opencl::SmallProgram program(queue, additionSource(), {});
    lap("compile the kernel");
    const std::array buffers{program.bufferOf(vectors.a), program.bufferOf(vectors.b),
                             program.bufferOf(vectors.sums)};
    lap("make three buffers and fill them");
    const cl::Kernel add = program.kernel("add", buffers[0], buffers[1], buffers[2]);
    for (const char* what : {"launch it, the first time", "launch it again"}) {
        program.launch(add, vectors.a.size());
        program.finish();
        lap(what);
    }
    program.read(buffers[2], vectors.sums);
    lap("read the sums back");
    for (std::size_t i = 0; i < vectors.a.size(); ++i) {
        if (vectors.sums[i] != vectors.a[i] + vectors.b[i]) {
            throw DeviceError(fmt::format("Sum number {} came back wrong. Update the driver.", i + 1));
        }
    }
    const auto start = [](const std::vector<float>& values) {
        return fmt::format("({}, …)", fmt::join(std::span(values).first(3), ", "));
    };
    report.findings.push_back(fmt::format("{} added {} and {}, and got {}. All the sums are right.", name,
                                          start(vectors.a), start(vectors.b), start(vectors.sums)));
    report.plots.insert(report.plots.end() - 1, std::move(plot));
    return program;
}

Series timeLengths(Report& report, const std::string& name, Series::Style style,
                   const std::function<double(std::size_t)>& secondsFor) {
    Series series{name, style};
    for (std::size_t length = 256; length <= longest; length *= 4) {
        series.points.push_back({static_cast<double>(length), secondsFor(length) * 1e6});
        report.rows.push_back({{"device", name}, {"length", length}, {"us", series.points.back()[1]}});
    }
    return series;
}

} // namespace

std::string additionSource() {
    return std::string(kernelFile("lab/addition.cl"));
}

Report addVectors(const Bench& bench) {
    Report report;
    report.plots = {{Plot::Kind::Curves, "One addition, with the numbers already there", "numbers", "µs"}};
    Vectors vectors(longest);
    const auto names = namesOf(bench.devices);
    for (std::size_t i = 0; i < names.size(); ++i) {
        bench.watcher(report, static_cast<double>(i) / static_cast<double>(names.size()));
        report.attempt(names[i], [&] {
            const opencl::SmallProgram program = addOnce(report, bench.devices[i], names[i]);
            const std::array buffers{program.bufferOf(vectors.a), program.bufferOf(vectors.b),
                                     program.bufferOf(vectors.sums)};
            const cl::Kernel add = program.kernel("add", buffers[0], buffers[1], buffers[2]);
            report.plots.back().series.push_back(
                timeLengths(report, names[i], Series::Style::LineWithDots, [&](std::size_t length) {
                    return medianTime([&] { program.launch(add, length), program.finish(); }, 0.1);
                }));
        });
    }
    report.plots.back().series.push_back(
        timeLengths(report, "a plain C++ loop", Series::Style::Guide, [&](std::size_t length) {
            return medianTime(
                [&] {
                    std::ranges::transform(std::span(vectors.a).first(length), vectors.b,
                                           vectors.sums.begin(), std::plus{});
                },
                0.1);
        }));
    return report;
}

} // namespace epochscope::lab
