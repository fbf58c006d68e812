#include "lab/parts.h"
#include "network/initial_weights.h"
#include "reference/reference_model.h"
#include "samples/random_samples.h"

#include <fmt/core.h>

namespace epochscope::lab {
namespace {

/// The inputs and two hidden layers are equally wide. 10 classes, and plain SGD.
Workload workloadAt(Sweep sweep, unsigned size) {
    const unsigned width = sweep == Sweep::Width ? size : 256;
    const unsigned batch = sweep == Sweep::Batch ? size : 16;
    return {{width, {{width}, {width}, {10, Activation::Linear}}},
            {.rate = 0.001, .batch = batch, .optimizer = Optimizer::Sgd, .momentum = 0},
            std::max(2 * batch, 1024U)};
}

double secondsOfPlainStep(const Workload& workload) {
    const Samples samples = randomSamples(workload.network, workload.rows, 1);
    reference::PlainModel model(workload.network, workload.settings,
                                initialWeights(workload.network, Initialization::Automatic, 1));
    return medianTime([&] { model.trainStep(samples, workload.settings.rate); }, 0.4);
}

/// Marks the size from which `series` stays above 1, and says so.
std::string markWin(Plot& plot, const Series& series, const std::string& baseline) {
    const auto& points = series.points;
    const auto lastLoss =
        std::find_if(points.rbegin(), points.rend(), [](const auto& point) { return point[1] <= 1; });
    const auto best = std::ranges::max(points, {}, [](const auto& point) { return point[1]; });
    const std::string peak =
        fmt::format("at best {} as fast, at a {} of {}.", factorText(best[1]), plot.xName, best[0]);
    if (lastLoss == points.rbegin()) {
        return fmt::format("At the largest size {} does not beat {}. It is {}", series.name, baseline, peak);
    }
    const double size = lastLoss.base()->at(0);
    if (lastLoss == points.rend()) {
        return fmt::format("{} beats {} at every size, and is {}", series.name, baseline, peak);
    }
    plot.entries.push_back({series.name + " wins from here", {}, size});
    return fmt::format("{} beats {} from a {} of {}, and is {}", series.name, baseline, plot.xName, size,
                       peak);
}

class Sweeper {
public:
    Sweeper(const Bench& bench, Sweep sweep) : m_sweep(sweep), m_names(namesOf(bench.devices)) {
        const auto cpu = std::ranges::find(bench.devices, DeviceType::Cpu, &Device::type);
        if (cpu != bench.devices.end() && bench.devices.size() > 1) {
            m_cpu = static_cast<std::size_t>(cpu - bench.devices.begin());
        }
        const std::string across = describe(sweep).name;
        report.plots = {
            {Plot::Kind::Curves, "Against one plain single-threaded C++ loop", across, "times as fast"},
            m_cpu ? Plot{Plot::Kind::Curves, "Against our tuned CPU path", across, "times as fast"}
                  : Plot{Plot::Kind::Curves, "Time for a step", across, "µs"}};
        for (std::size_t i = 0; i < m_names.size(); ++i) {
            report.attempt(m_names[i], [&] { m_backends.try_emplace(i, bench.devices[i], bench.cache); });
            for (Plot& plot : report.plots) {
                plot.series.push_back({m_names[i], &plot == &report.plots[1] && i == m_cpu
                                                       ? Series::Style::Guide
                                                       : Series::Style::LineWithDots});
            }
        }
        report.plots[0].series.push_back({"the plain loop", Series::Style::Guide});
        if (!m_cpu) {
            report.plots[1].series.push_back({"the plain loop", Series::Style::Guide});
        }
    }

    void measure(unsigned size, const std::function<void()>& pause) {
        const Workload workload = workloadAt(m_sweep, size);
        const double plain = secondsOfPlainStep(workload) * 1e6;
        std::map<std::size_t, double> times;
        std::erase_if(m_backends, [&](const auto& entry) {
            pause();
            return !report.attempt(m_names[entry.first], [&] {
                times[entry.first] = timeStep(m_backends.at(entry.first), workload);
            });
        });
        const auto x = static_cast<double>(size);
        const double tuned = m_cpu && times.contains(*m_cpu) ? times[*m_cpu] : 0;
        report.plots[0].series.back().points.push_back({x, 1});
        if (!m_cpu) {
            report.plots[1].series.back().points.push_back({x, plain});
        }
        for (const auto& [device, time] : times) {
            report.plots[0].series[device].points.push_back({x, plain / time});
            if (!m_cpu || tuned > 0) {
                report.plots[1].series[device].points.push_back({x, m_cpu ? tuned / time : time});
            }
            report.rows.push_back({{"device", m_names[device]},
                                   {describe(m_sweep).name, size},
                                   {"step_us", time},
                                   {"plain_loop_us", plain},
                                   {"over_plain_loop", plain / time},
                                   {"over_tuned_cpu", tuned > 0 ? Json(tuned / time) : Json()}});
        }
    }

    void conclude() {
        for (std::size_t i = 0; i < m_names.size(); ++i) {
            if (const Series series = report.plots[0].series[i]; !series.points.empty()) {
                report.findings.push_back(markWin(report.plots[0], series, "the plain loop"));
            }
            if (const Series series = report.plots[1].series[i];
                m_cpu && i != m_cpu && !series.points.empty()) {
                report.findings.push_back(markWin(report.plots[1], series, "the tuned CPU path"));
            }
        }
        report.findings.emplace_back(
            "Published work has reported a GPU 300× as fast as a CPU. Such a figure depends on its baseline: "
            "the plain loop "
            "uses one core and no tuning, and the tuned path all cores and their vectors.");
    }

    Report report;

private:
    Sweep m_sweep;
    std::vector<std::string> m_names;
    std::optional<std::size_t> m_cpu; ///< The baseline, if there is another device to hold against it.
    std::map<std::size_t, Backend> m_backends;
};

} // namespace

Choices choicesOf(Sweep) {
    static constexpr std::array<Choice, 2> choices{{
        {"width", "Width", "The inputs, and the neurons in each of two hidden layers, with a batch of 16."},
        {"batch", "Batch", "The samples in a step, with 256 inputs and two hidden layers of 256."},
    }};
    return choices;
}

Report measureScaling(const Bench& bench, Sweep sweep, unsigned largest) {
    Sweeper sweeper(bench, sweep);
    const unsigned smallest = sweep == Sweep::Width ? 4 : 1;
    for (unsigned size = smallest; size <= largest; size *= 2) {
        sweeper.measure(size, [&] {
            bench.watcher(sweeper.report,
                          std::log(1.0 * size / smallest) / std::log(2.0 * largest / smallest));
        });
    }
    sweeper.conclude();
    return std::move(sweeper.report);
}

} // namespace epochscope::lab
