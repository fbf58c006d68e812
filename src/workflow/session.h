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

    [[nodiscard]] Run& run() { return m_run; }
    [[nodiscard]] Backend& backend() const { return *m_backend; }

    [[nodiscard]] const Design& startingDesign() const { return m_startingDesign; }

    void retune(const TrainingSettings& settings);
    void moveTo(Backend& backend);
    /// Goes on with the drawn points of `opened`, or before the first step with its typed weights.
    void follow(const Opened& opened);

    Results results();
    /// Adds the run to `project` and returns its number. A run that diverged is refused.
    std::int64_t save(const Path& project);

private:
    Backend* m_backend;
    Run m_run;
    Design m_startingDesign;
    std::string m_startingDevice;
};

} // namespace epochscope
