#pragma once

#include "studio/interest.h"
#include "studio/picture_taker.h"

namespace epochscope::studio {

/// Keeps all pictures of a run up to date, within a share of the training thread's time.
class Inspector {
public:
    enum class Motion : std::uint8_t { Still, Paced, FullSpeed };

    /// What is worth keeping from one run to the next.
    struct Memory {
        std::weak_ptr<const Dataset> dataset;
        unsigned codeSize = 0;
        std::shared_ptr<const std::vector<Baseline>> baselines;
    };

    Inspector(Session& session, Memory& memory);

    /// Call it when the run has moved to another device or has other data.
    void reattach();

    /// Whether it wants `noteStep` after every single step.
    [[nodiscard]] bool followsEachStep() const;
    void noteStep();

    void refresh(const Interest& interest, Motion motion);
    [[nodiscard]] const std::shared_ptr<const Pictures>& pictures() const { return m_pictures; }
    [[nodiscard]] const Insights& insights() const { return m_insights; }

private:
    /// When one look was last taken, of what, and how long that took.
    struct Timing {
        std::optional<std::uint64_t> revision;
        std::uint64_t choice = 0;
        Stopwatch age;
        double seconds = 0;
    };

    /// Calls `look` if the view is open and out of date, and has rested. Another `choice` cannot wait.
    void refresh(View view, bool isOpen, std::uint64_t choice, const std::function<void()>& look);
    void refreshImages(const Interest& interest);
    void refreshTrace(const Interest& interest);
    void refreshJudgement(const Views& views);
    void refreshDescent();
    void addCensus();
    Probe& probe();

    Session& m_session;
    Memory& m_memory;
    std::optional<PictureTaker> m_pictureTaker;
    std::optional<Probe> m_probe;
    Motion m_motion = Motion::Still;
    std::map<View, Timing> m_timings;
    std::shared_ptr<const Pictures> m_pictures;
    Insights m_insights;
    std::vector<Census> m_pastCensuses;
    std::shared_ptr<const Samples> m_image;
    std::uint64_t m_imageCount = 0;
    std::optional<Descent> m_descent;
};

} // namespace epochscope::studio
