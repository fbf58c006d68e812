#include "workflow/run_keeper.h"

namespace epochscope {

bool RunKeeper::watch(double after) {
    // Writing the moments of a large flock would take as long as training it.
    constexpr std::uint64_t mostWeights = 200'000;
    for (std::size_t i = 0;
         i < m_sessions.size() && (m_sessions.size() == 1 || m_sessions.size() * m_weights <= mostWeights);
         ++i) {
        m_sessions[i]->noteMoment(m_sessions.size());
    }
    const bool hasEnded =
        m_writing.valid() && m_writing.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (hasEnded) {
        collect();
    }
    if (!m_writing.valid() && m_sinceSave.seconds() >= after && hasNews()) {
        begin();
    }
    return hasEnded;
}

void RunKeeper::begin() {
    collect();
    m_sinceSave.restart();
    std::vector<SavedRun> runs(m_sessions.size());
    std::ranges::transform(m_sessions, runs.begin(), &Session::takeNews);
    m_writing =
        std::async(std::launch::async, [this, runs = std::move(runs),
                                        dataset = m_sessions.front()->run().sharedDataset()]() mutable {
            for (SavedRun& run : runs) {
                if (run.facts.dataChecksum == 0 && isStoredApart(run.design.data.source)) {
                    m_checksum = m_checksum == 0 ? checksumOf(*dataset) : m_checksum;
                    run.facts.dataChecksum = m_checksum;
                }
            }
            return keepRuns(m_project, runs);
        });
}

void RunKeeper::collect() {
    if (!m_writing.valid()) {
        return;
    }
    try {
        const auto numbers = m_writing.get();
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            m_sessions[i]->noteKept(numbers[i]);
        }
    } catch (...) {
        std::ranges::for_each(m_sessions, &Session::noteLost);
        throw;
    }
}

void RunKeeper::settle() noexcept {
    try {
        collect();
    } catch (const std::exception&) {
        // The failure that led here is the one to report.
        return;
    }
}

void RunKeeper::flush() {
    collect();
    if (hasNews()) {
        begin();
        collect();
    }
}

} // namespace epochscope
