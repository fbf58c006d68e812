#include "studio/run_log.h"

#include "studio/recovery.h"
#include "workflow/branching.h"
#include "workflow/defaults.h"

namespace epochscope::studio {

void RunLog::setProject(const Path& project, std::optional<std::int64_t> shift) {
    if (std::exchange(m_project, project) != project && !shift) {
        m_places.clear();
    }
    for (auto& [run, place] : m_places) {
        place.number += shift.value_or(0);
    }
}

std::shared_ptr<const SavedRun> RunLog::fetch(const Origin& origin, const Opened& opened) const {
    const Place place = knows(origin.earlierRun) ? m_places.at(origin.earlierRun) : Place{origin.number};
    if (place.number == 0 ||
        (!place.step && checkpointsOf(m_project, place.number).second.status == RunStatus::Diverged)) {
        return nullptr;
    }
    const auto run = std::make_shared<const SavedRun>(
        place.step ? forkAt(m_project, {place.number, *place.step}) : openRunToGoOn(m_project, place.number));
    const Design& old = run->design;
    const Design& now = opened.design;
    if (origin.number > 0) {
        aboutFile(m_project, [&] { expectSameData(*run, *opened.dataset, checksumOf(*opened.dataset)); });
    } else if (run->encoding != opened.dataset->encoding) {
        return nullptr;
    }
    if (origin.grows) {
        return std::make_shared<const SavedRun>(grownFrom(*run, now));
    }
    const bool fits = networkOf(old, run->encoding) == networkOf(now, run->encoding) &&
                      old.training.differsOnlyLive(now.training);
    return fits ? run : nullptr;
}

void RunLog::attach(Session& session, std::uint64_t run) {
    m_future = std::exchange(m_run, run) == run ? m_future : nullptr;
    m_session = &session;
    m_age.restart();
    m_hasFailed = false;
    if (!m_project.empty()) {
        m_keeper.emplace(m_project, std::vector{&session});
        session.noteMoment();
    }
}

bool RunLog::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        if (!std::exchange(m_hasFailed, true)) {
            m_outlets.failed(std::runtime_error(messageOf(error) +
                                                " The run is not being kept. Save it to another project."));
        }
        return false;
    }
}

void RunLog::flush() {
    if (m_keeper && !m_keeper->isSettled()) {
        m_keeper->flush();
        m_outlets.kept(m_project);
    }
}

void RunLog::detach(bool wasTraining, bool hasLostDevice) {
    constexpr double fleeting = 0.25;
    if (m_keeper) {
        const bool isFleeting = wasTraining && m_session->number() == 0 && m_age.seconds() < fleeting;
        if (!isFleeting && !hasLostDevice && !attempt([&] { flush(); })) {
            attempt([&] { m_session->save(newRecoveryFile(m_session->startingDesign(), projectExtension)); });
        }
        m_keeper->settle();
        if (m_session->number() > 0) {
            m_places[m_run] = {m_session->number()};
        } else if (m_future && m_session->parent()) {
            m_places[m_run] = {m_session->parent()->run, m_session->parent()->step};
        }
    }
    m_keeper.reset();
    m_session = nullptr;
}

void RunLog::watch(bool isTraining) {
    attempt([&] {
        if (m_keeper && m_keeper->watch(isTraining || m_hasFailed ? RunKeeper::secondsBetweenSaves : 0.2)) {
            m_hasFailed = false;
            m_outlets.kept(m_project);
        }
    });
}

std::int64_t RunLog::copyTo(const Path& project) {
    if (m_session->run().diverged() || !attempt([&] { flush(); }) || m_session->number() == 0 ||
        !exists(m_project)) {
        return m_session->save(project);
    }
    return exists(project) && equivalent(project, m_project)
               ? m_session->number()
               : copyRuns(m_project, project, m_session->number());
}

std::shared_ptr<const SavedRun> RunLog::rewound(Rewind rewind) {
    if (m_session == nullptr || !m_keeper) {
        return nullptr;
    }
    if (!isLookingBack()) {
        flush();
        m_rewoundRun = m_session->number();
        m_future = m_rewoundRun > 0 ? std::make_shared<const History>(m_session->run().history()) : nullptr;
    }
    const auto moments = m_rewoundRun > 0 ? momentsOf(m_project, m_rewoundRun) : std::vector<Moment>();
    if (moments.empty()) {
        return nullptr;
    }
    const auto nearest = std::ranges::find(moments, nearestOf(moments, rewind.step)) - moments.begin();
    const Moment moment =
        moments[std::clamp<std::ptrdiff_t>(nearest + rewind.beyond, 0, std::ssize(moments) - 1)];
    if (moment.step == m_session->run().step() && !m_session->run().diverged()) {
        return nullptr;
    }
    // At its end the run itself goes on, and no fork is needed.
    const bool isEnd = moment == moments.back() &&
                       checkpointsOf(m_project, m_rewoundRun).second.status != RunStatus::Diverged;
    return std::make_shared<const SavedRun>(isEnd ? openRun(m_project, m_rewoundRun)
                                                  : forkAt(m_project, moment));
}

} // namespace epochscope::studio
