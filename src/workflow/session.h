#pragma once

#include "training/metrics.h"
#include "training/run.h"
#include "workflow/opening.h"

namespace epochscope {

/// The user's cache of built kernels.
ProgramCache userProgramCache();

/// Tunes drivers through the environment. Call it first in main, before there are threads.
void prepareDrivers();

struct Results {
    Metrics training;
    std::optional<Metrics> validation;
    std::optional<Metrics> test;
    std::string weightsSha256;       ///< Of the weights as little-endian floats.
    std::optional<double> keptEpoch; ///< Set if they are the best of an earlier moment.
};

/// A run together with what a project needs to know of it. The studio and the command line both
/// train through this.
class Session {
public:
    /// Starts from the first weights, or from where `opened.run` left off.
    Session(Backend& backend, const Opened& opened);
    /// Sessions whose runs are one flock. They share data and network, and stand at the same step.
    static std::vector<Session> flock(Backend& backend, std::span<const Opened> all);

    [[nodiscard]] Run& run() { return m_run; }
    [[nodiscard]] Backend& backend() const { return *m_backend; }

    [[nodiscard]] const Design& startingDesign() const { return m_startingDesign; }

    void retune(const TrainingSettings& settings);
    void moveTo(Backend& backend);
    /// Goes on with the drawn points of `opened`, or before the first step with its typed weights.
    void follow(const Opened& opened);

    /// The test set is for a final report alone.
    Results results(bool withTest = true);
    /// Adds the run as it stands to `project`, on its own, and returns its number. One that diverged is
    /// refused.
    std::int64_t save(const Path& project);

    /// In the project that keeps it. 0 until it is kept.
    [[nodiscard]] std::int64_t number() const { return m_number; }
    [[nodiscard]] const std::optional<Moment>& parent() const { return m_facts.parent; }
    /// Whether it has done anything that is not kept yet.
    [[nodiscard]] bool hasNews() const;
    /// Takes a checkpoint to rewind to, if one is due and costs little beside the training.
    void noteMoment(std::size_t inFlock = 1);
    /// All of the run for a project, without those checkpoints.
    [[nodiscard]] SavedRun saved() const;
    /// The same with them. It has no news then until it changes, or `noteLost`.
    SavedRun takeNews();
    void noteKept(std::int64_t number);
    void noteLost() { m_keptMark.reset(); }

private:
    Session(Backend& backend, const Opened& opened, Run run);
    void takeUp(const SavedRun& saved);
    using Mark = std::pair<std::uint64_t, std::vector<Edit>>;
    [[nodiscard]] Mark mark() const { return {m_run.revision(), m_run.history().edits}; }

    Backend* m_backend;
    Run m_run;
    Design m_startingDesign;
    std::string m_startingDevice;
    std::int64_t m_number = 0;
    RunFacts m_facts;
    std::optional<Mark> m_keptMark;
    std::vector<ModelState> m_moments;
    std::optional<std::uint64_t> m_lastMomentStep;
    Stopwatch m_sinceMoment;
    double m_nextMomentSeconds = 0;
};

/// The facts of a run that follow from its data.
RunFacts factsFor(const Dataset& dataset, const TrainingSettings& settings, RunFacts facts);
/// The device that a run last trained on.
std::string lastDeviceOf(const SavedRun& run);

} // namespace epochscope
