#pragma once

#include "workflow/session.h"

#include <future>

namespace epochscope {

/// Keeps runs in a project while they train. It writes on a thread of its own, so a failure to write comes
/// out of a later call. The sessions must share their data, and outlive it.
class RunKeeper {
public:
    /// With the time for a burst and for writing, a kill then loses at most five seconds.
    static constexpr double secondsBetweenSaves = 3;

    RunKeeper(Path project, std::vector<Session*> sessions)
        : m_project(std::move(project)), m_sessions(std::move(sessions)) {}

    [[nodiscard]] const Path& project() const { return m_project; }
    /// Call it after each burst. Starts to save any news, if the last save is `after` seconds old.
    /// Returns whether a save has ended since the last call.
    bool watch(double after = secondsBetweenSaves);
    /// Starts to save, news or not.
    void begin();
    /// Returns once all is in the project.
    void flush();
    /// After a failure: waits for the save under way, whatever becomes of it.
    void settle() noexcept;
    [[nodiscard]] bool isSettled() const { return !m_writing.valid() && !hasNews(); }

private:
    [[nodiscard]] bool hasNews() const { return std::ranges::any_of(m_sessions, &Session::hasNews); }
    void collect();

    Path m_project;
    std::vector<Session*> m_sessions;
    std::uint64_t m_weights = m_sessions.front()->run().model().network().weightCount();
    Stopwatch m_sinceSave;
    std::uint32_t m_checksum = 0; ///< Only the writing thread touches it.
    std::future<std::vector<std::int64_t>> m_writing;
};

} // namespace epochscope
