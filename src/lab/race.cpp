#include "lab/parts.h"
#include "reference/reference_model.h"
#include "training/rate_schedule.h"
#include "training/run.h"

#include <fmt/core.h>

namespace epochscope::lab {
namespace {

constexpr const char* plainLane = "One plain C++ loop";

/// The lanes run one after the other, since a GPU's host thread would take a core from the CPU.
class Track {
public:
    Track(const Bench& bench, const Entrant& entrant, double seconds)
        : m_bench(bench), m_entrant(entrant), m_seconds(seconds) {
        m_report.plots.push_back({Plot::Kind::Curves, "Error against time", "seconds of training",
                                  "training error", Plot::Ruler::FromZero});
    }

    void runOn(const Device& device, const std::string& name) {
        m_report.attempt(name, [&] {
            Backend backend(device, m_bench.cache);
            Run run(backend, m_entrant.dataset, m_entrant.network, m_entrant.settings,
                    m_entrant.firstWeights);
            m_firstWeights = run.model().weights();
            run.model().specialize(Urgency::Now);
            openLane(name);
            // A step that only tries the special program is no part of the race, and nor is scoring.
            run.advance(1);
            const double head = run.secondsInSteps();
            const auto seconds = [&] { return std::max(run.secondsInSteps() - head, 1e-6); };
            for (std::size_t shown = 1; !run.isOver() && seconds() < m_seconds;) {
                run.advance();
                for (; shown < run.history().points.size(); ++shown) {
                    const HistoryPoint& point = run.history().points[shown];
                    addPoint(point.step, seconds(), point.training.loss);
                }
                show(run.step(), seconds());
            }
            closeLane(run.step(), seconds(), run.failure());
        });
    }

    void runPlainLoop() {
        if (m_firstWeights.empty()) {
            return;
        }
        // A step cannot be cancelled, and the loop does about a billion multiply-adds a second.
        if (3e-9 * static_cast<double>(m_entrant.network.multiplyAdds()) * settings().batch > m_seconds / 4) {
            m_report.findings.emplace_back(
                "The plain C++ loop did not start: one step would take it too long.");
            return;
        }
        Samples samples = *m_entrant.dataset->samples;
        Rows rows = m_entrant.dataset->split.training;
        std::ranges::sort(rows);
        samples.keepRows(rows);
        reference::PlainModel model(m_entrant.network, settings(), m_firstWeights);
        model.setClassWeights(classWeightsFor(*m_entrant.dataset, settings()));
        openLane(plainLane);
        const std::uint64_t stepsInPoint = std::min<std::uint64_t>(totalSteps() / settings().epochs, 25);
        std::uint64_t step = 0;
        double seconds = 0;
        for (Score score; step < totalSteps() && seconds < m_seconds && std::isfinite(score.lossSum);
             show(step, seconds)) {
            const Stopwatch clock;
            score += model.trainStep(samples, rateAt(settings(), step++, totalSteps()));
            seconds += clock.seconds();
            // Points lie ever further apart, as the axis does.
            if (step % (stepsInPoint * std::bit_ceil(step / stepsInPoint / 64 + 1)) == 0 ||
                seconds >= m_seconds) {
                addPoint(step, seconds, std::exchange(score, {}).loss());
            }
        }
        closeLane(step, seconds, {});
    }

    Report& report() { return m_report; }

    Report finish() {
        std::ranges::sort(m_results, {}, &Result::secondsPerStep);
        for (const Result& result : m_results) {
            const double behind = result.secondsPerStep / m_results.front().secondsPerStep;
            m_report.findings.push_back(
                result.sentence +
                (&result == &m_results.front()
                     ? ""
                     : fmt::format(" Its steps took {} as long as the winner's.", factorText(behind))));
        }
        return m_report;
    }

private:
    struct Result {
        double secondsPerStep;
        std::string sentence;
    };

    [[nodiscard]] TrainingSettings settings() const { return m_entrant.workload().settings; }
    [[nodiscard]] std::uint64_t totalSteps() const {
        return stepsPerEpoch(static_cast<std::uint32_t>(m_entrant.dataset->split.training.size()),
                             m_entrant.settings.batch) *
               m_entrant.settings.epochs;
    }
    Series& lane() { return m_report.plots[0].series.back(); }

    void openLane(const std::string& name) { m_report.plots[0].series.push_back({name}); }

    void addPoint(std::uint64_t step, double seconds, double loss) {
        if (std::isfinite(loss)) {
            lane().points.push_back({seconds, loss});
            m_report.rows.push_back(
                {{"device", lane().name}, {"step", step}, {"seconds", seconds}, {"loss", loss}});
        }
    }

    void show(std::uint64_t step, double seconds) {
        if (m_sinceShown.seconds() > 0.05) {
            const double done = std::clamp(static_cast<double>(step) / static_cast<double>(totalSteps()),
                                           std::min(seconds / m_seconds, 1.0), 1.0);
            m_bench.watcher(m_report, (static_cast<double>(m_results.size()) + done) /
                                          static_cast<double>(m_bench.devices.size() + 1));
            m_sinceShown.restart();
        }
    }

    void closeLane(std::uint64_t steps, double seconds, const std::string& failure) {
        const std::string outcome =
            steps >= totalSteps()
                ? fmt::format("finished in {}.", timeText(seconds))
                : fmt::format("got {:.2g}% of the way in {}.",
                              100 * static_cast<double>(steps) / static_cast<double>(totalSteps()),
                              timeText(seconds));
        m_results.push_back({seconds / static_cast<double>(steps),
                             lane().name + ' ' + outcome + (failure.empty() ? "" : ' ' + failure)});
    }

    const Bench& m_bench;
    const Entrant& m_entrant;
    double m_seconds;
    Report m_report;
    std::vector<float> m_firstWeights;
    std::vector<Result> m_results;
    Stopwatch m_sinceShown;
};

} // namespace

Workload Entrant::workload() const {
    Workload noise{network, settings, 0};
    noise.settings.batch = std::min(settings.batch, static_cast<unsigned>(dataset->split.training.size()));
    noise.rows = std::min(4 * noise.settings.batch, static_cast<unsigned>(dataset->split.training.size())) /
                 noise.settings.batch * noise.settings.batch;
    return noise;
}

Report race(const Bench& bench, const Entrant& entrant, double seconds) {
    Track track(bench, entrant, seconds);
    const auto names = namesOf(bench.devices);
    for (std::size_t i = 0; i < names.size(); ++i) {
        track.runOn(bench.devices[i], names[i]);
    }
    track.report().attempt(plainLane, [&] { track.runPlainLoop(); });
    return track.finish();
}

} // namespace epochscope::lab
