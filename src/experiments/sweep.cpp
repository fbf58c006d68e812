#include "experiments/sweep.h"

#include "project/comparison.h"
#include "workflow/defaults.h"
#include "workflow/run_keeper.h"

#include <atomic>
#include <ranges>

namespace epochscope {
namespace {

/// Runs that train in the same launches.
using Flock = std::vector<const RunSummary*>;

/// Where a run stops at this share of its epochs. That is the end of an epoch, where it is always validated.
std::uint64_t stopOf(const RunSummary& run, double share) {
    return run.facts.stepsInEpoch * static_cast<std::uint64_t>(std::ceil(share * run.design.training.epochs));
}

bool canJoin(const RunSummary& run, const RunSummary& leader) {
    const Design& one = run.design;
    const Design& other = leader.design;
    return one.data == other.data && one.hidden == other.hidden && one.output == other.output &&
           one.training.loss == other.training.loss && flockTogether(one.training, other.training) &&
           run.facts.step == leader.facts.step && run.history.edits.empty() && leader.history.edits.empty();
}

/// Trains runs on one set of data up to a share of their epochs.
class Leg {
public:
    Leg(Path project, std::shared_ptr<const Dataset> dataset, double share)
        : m_project(std::move(project)), m_dataset(std::move(dataset)), m_share(share) {}

    void add(const Backend& backend, const RunSummary& run) {
        const auto joined = std::ranges::find_if(m_flocks, [&](const auto& entry) {
            return entry.first.size() < entry.second && canJoin(run, *entry.first.front());
        });
        if (joined != m_flocks.end()) {
            joined->first.push_back(&run);
        } else {
            m_flocks.push_back({{&run},
                                backend.seatsFor(networkOf(run.design, m_dataset->encoding),
                                                 run.design.training, *m_dataset->samples)});
        }
    }

    /// `report` gets the runs' worth of training done so far.
    void train(Backend& backend, const Progress& report) {
        // Small networks that cannot share a launch would leave all of a CPU's cores idle but one.
        const auto lone = std::ranges::count_if(
            m_flocks, [](const auto& entry) { return entry.first.size() < entry.second; });
        const bool areSmall =
            std::ranges::all_of(m_flocks, [](const auto& entry) { return entry.second > 1; });
        const Device& device = backend.device();
        std::vector<std::future<void>> lanes;
        lanes.push_back(std::async(std::launch::async, [&] { serve(backend); }));
        while (device.type == DeviceType::Cpu && areSmall &&
               std::ssize(lanes) < std::min<std::ptrdiff_t>(lone, std::min(device.computeUnits, 8U))) {
            lanes.push_back(std::async(std::launch::async, [&] {
                Backend own(device, userProgramCache());
                serve(own);
            }));
        }
        try {
            for (auto& lane : lanes) {
                while (lane.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
                    report(m_done);
                }
                lane.get();
            }
        } catch (...) {
            m_stops = true;
            throw;
        }
    }

private:
    void serve(Backend& backend) {
        for (std::size_t next = m_next++; next < m_flocks.size() && !m_stops; next = m_next++) {
            trainFlock(backend, m_flocks[next].first);
        }
    }

    void trainFlock(Backend& backend, const Flock& flock) {
        std::vector<Opened> opened;
        for (const RunSummary* run : flock) {
            const auto saved = std::make_shared<const SavedRun>(openRunToGoOn(m_project, run->number));
            aboutFile(m_project, [&] { expectSameData(*saved, *m_dataset, m_checksum); });
            opened.push_back({withEdits(*saved), m_dataset, saved});
        }
        auto sessions = Session::flock(backend, opened);
        std::vector<Session*> kept;
        std::vector<Run*> runs;
        for (Session& session : sessions) {
            // Even one that fails before its first step has that to tell.
            session.noteLost();
            kept.push_back(&session);
            runs.push_back(&session.run());
        }
        RunKeeper keeper(m_project, kept);
        const Run& leader = *runs.front();
        const std::uint64_t stop = m_share < 1 ? stopOf(*flock.front(), m_share) : leader.totalSteps();
        const double worthOfStep =
            static_cast<double>(runs.size()) / static_cast<double>(stop - leader.step());
        while (!m_stops && leader.step() < stop && !std::ranges::all_of(runs, &Run::isOver)) {
            const std::uint64_t before = leader.step();
            Run::advance(runs, stop - before);
            m_done += worthOfStep * static_cast<double>(leader.step() - before);
            keeper.watch();
        }
        keeper.flush();
    }

    Path m_project;
    std::shared_ptr<const Dataset> m_dataset;
    std::uint32_t m_checksum = checksumOf(*m_dataset);
    double m_share;
    std::vector<std::pair<Flock, std::size_t>> m_flocks; ///< Each with its seats.
    std::atomic<std::size_t> m_next = 0;
    std::atomic<double> m_done = 0;
    std::atomic<bool> m_stops = false;
};

/// Stops all but the best `part` of the sweep's choices. Doing so again changes nothing.
void stopPoorRuns(const Path& project, std::int64_t sweep, double part) {
    auto runs = runsOfSweep(project, sweep);
    const auto wanted =
        static_cast<std::size_t>(std::ceil(part * static_cast<double>(Comparison(runs).contenders().size())));
    std::erase_if(runs, [](const RunSummary& run) { return run.facts.status == RunStatus::Stopped; });
    const Comparison comparison(runs);
    std::vector<SavedRun> stopped;
    for (const Contender& contender : comparison.contenders() | std::views::drop(wanted)) {
        for (const RunSummary* run : contender.runs) {
            if (run->facts.status == RunStatus::Unfinished) {
                stopped.push_back(readRun(project, run->number));
                stopped.back().facts.status = RunStatus::Stopped;
            }
        }
    }
    keepRuns(project, stopped);
}

} // namespace

std::vector<RunSummary> runsOfSweep(const Path& project, std::int64_t sweep) {
    auto runs = listRuns(project);
    std::erase_if(runs, [&](const RunSummary& run) { return run.facts.sweep != sweep; });
    return runs;
}

void runSweep(Backend& backend, const Path& project, std::int64_t sweep, DataShelf& shelf,
              const Progress& progress) {
    const bool stopsEarly = readRun(project, sweep).facts.stopsEarly;
    const auto shares = stopsEarly ? std::vector{0.25, 0.5, 1.0} : std::vector{1.0};
    for (std::size_t round = 0; round < shares.size(); ++round) {
        if (round > 0) {
            stopPoorRuns(project, sweep, std::pow(0.5, round));
        }
        auto due = runsOfSweep(project, sweep);
        std::erase_if(due, [&](const RunSummary& run) {
            return run.facts.status != RunStatus::Unfinished ||
                   (shares[round] < 1 && run.facts.step >= stopOf(run, shares[round]));
        });
        for (auto first = due.begin(); first != due.end();) {
            const DataSource source = first->design.data;
            const auto end = std::stable_partition(
                first, due.end(), [&](const RunSummary& run) { return run.design.data == source; });
            Leg leg(project, shelf.get(source), shares[round]);
            for (const RunSummary& run : std::span(first, end)) {
                leg.add(backend, run);
            }
            leg.train(backend, [&](double done) {
                const double ofRound =
                    (static_cast<double>(first - due.begin()) + done) / static_cast<double>(due.size());
                progress((static_cast<double>(round) + ofRound) / static_cast<double>(shares.size()));
            });
            first = end;
        }
    }
}

} // namespace epochscope
