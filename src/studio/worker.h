#pragma once

#include "studio/insight/inspector.h"
#include "studio/pacer.h"
#include "studio/refusal.h"
#include "studio/run_log.h"
#include "studio/wishes.h"

#include <deque>
#include <map>

namespace epochscope::studio {

/// Everything that the training thread does. No other thread touches it.
class Worker {
public:
    struct Outlets {
        std::function<void(Snapshot)> publish;
        std::function<void(const Path& project, std::int64_t run)> saved;
        std::function<void(const Refusal&)> refused; ///< A save or a move that changed nothing.
        std::function<void(const Path& project, std::size_t step)> goalMet;
        std::function<void(const Path& project)> kept;
    };

    explicit Worker(Outlets outlets);

    void follow(Wishes wishes);
    /// One burst of steps, if any are due.
    void work();
    /// Nothing means that there is no work until the wishes change.
    [[nodiscard]] std::optional<double> secondsToWait() const;
    /// Lets go of the run, which stays in its project.
    void dropRun(bool wasTraining = false);

private:
    /// Runs `action`. A failure ends the run and is published.
    void guarded(const std::function<void()>& action);
    /// Runs `action`. A failure is reported and the run goes on.
    void attempt(const std::function<void()>& action, const QString& field = {}) const;

    void answer(const Question& question);

    Backend& backendFor(const Device& device);
    void startRun(const Device& device, std::shared_ptr<const SavedRun> from);
    void rewind(Rewind wanted);
    void examine();
    void moveRun(const Device& device);
    void announcePreparing() const;
    [[nodiscard]] bool isTraining() const;
    void followRun(const Wishes& before);
    void changeByHand(const Wishes& before);
    void takeSteps(std::uint64_t most);
    void recall(const Design& design, const Device& device);
    /// Ticks off the goals that `m_standing` meets. `keepProof` saves the model as it is to a project.
    void judge(const std::function<void(const Path&)>& keepProof);
    void judgeRun();
    void publish();
    void measureSpeed(Snapshot& snapshot);

    Outlets m_outlets;
    Wishes m_wishes;
    std::map<const void*, Backend> m_backends;
    std::unique_ptr<Session> m_session;
    RunLog m_log;
    Inspector::Memory m_inspectorsMemory;
    std::optional<Inspector> m_inspector;
    std::optional<Doctor> m_doctor;
    std::shared_ptr<const Diagnosis> m_diagnosis;
    std::optional<std::pair<std::uint64_t, bool>>
        m_examined; ///< The run's revision, and whether it was over.
    Stopwatch m_sinceExamined;
    double m_secondsToExamine = 0;
    Assignment m_assignment;
    std::optional<Standing> m_standing;
    std::optional<Results> m_results;

    Pacer m_pacer;
    Stopwatch m_sinceFrame;
    bool m_unpublished = false;

    struct Mark {
        Stopwatch age;
        std::uint64_t step;
        std::uint64_t samples;
    };
    std::deque<Mark> m_marks; ///< Of the last second's frames.
};

} // namespace epochscope::studio
