#pragma once

#include "studio/origin.h"
#include "workflow/run_keeper.h"

namespace epochscope::studio {

/// The training thread's dealings with the project: it keeps each run there, and fetches old ones back.
/// A failure to write is reported, and training goes on.
class RunLog {
public:
    struct Outlets {
        std::function<void(const Path& project)> kept;
        std::function<void(const std::exception&)> failed;
    };

    explicit RunLog(Outlets outlets) : m_outlets(std::move(outlets)) {}

    /// Empty keeps nothing. No session may be attached. With `shift` it has the same runs, under higher
    /// numbers.
    void setProject(const Path& project, std::optional<std::int64_t> shift);
    /// Null for a start from first weights, which is also what is left if the old run is not there any more.
    [[nodiscard]] std::shared_ptr<const SavedRun> fetch(const Origin& origin, const Opened& opened) const;
    [[nodiscard]] bool knows(std::uint64_t run) const { return m_places.contains(run); }

    void attach(Session& session, std::uint64_t run);
    /// Saves all that is left, unless the run was a passing state of a flurry of edits.
    void detach(bool wasTraining, bool hasLostDevice = false);
    /// Saves every few seconds while it trains, and soon after it stops.
    void watch(bool isTraining);
    void keepNow() {
        attempt([this] { flush(); });
    }
    [[nodiscard]] bool isSettled() const { return !m_keeper || m_keeper->isSettled() || m_hasFailed; }
    /// Adds the run to another project with its checkpoints, and returns its number there.
    std::int64_t copyTo(const Path& project);

    /// The run as it was, or null if it has no such moment or stands there already.
    std::shared_ptr<const SavedRun> rewound(Rewind rewind);
    /// The whole history of the run that was rewound, until the fork takes a step of its own.
    [[nodiscard]] std::shared_ptr<const History> future() const {
        return isLookingBack() ? m_future : nullptr;
    }

private:
    /// A run of the project, or for a fork that never moved, a moment of it.
    struct Place {
        std::int64_t number = 0;
        std::optional<std::uint64_t> step = {};
    };

    [[nodiscard]] bool isLookingBack() const {
        return m_future && m_session != nullptr && m_session->number() == 0 && !m_session->hasNews() &&
               m_keeper->isSettled();
    }
    bool attempt(const std::function<void()>& action);
    void flush();

    Outlets m_outlets;
    Path m_project;
    std::map<std::uint64_t, Place> m_places;
    std::uint64_t m_run = 0;
    Session* m_session = nullptr;
    std::optional<RunKeeper> m_keeper;
    Stopwatch m_age;
    bool m_hasFailed = false;
    std::int64_t m_rewoundRun = 0;
    std::shared_ptr<const History> m_future;
};

} // namespace epochscope::studio
