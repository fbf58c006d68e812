#pragma once

#include "engine/device_samples.h"
#include "engine/kernels.h"
#include "engine/launcher.h"
#include "engine/plan.h"
#include "engine/sample_stream.h"
#include "engine/score.h"
#include "engine/stage_time.h"

#include <optional>

namespace epochscope {

/// Launches a plan's stages on a model's memory.
class PlanRunner {
public:
    /// Keeps the plan's ops in the workspace.
    PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space, PassOps ops,
               Schedule schedule);

    [[nodiscard]] const Workspace& space() const { return m_space; }
    [[nodiscard]] const Plan& plan() const { return m_plan; }

    /// Uses these from now on. None means the general kernel.
    void useKernels(SpecializedKernels kernels);
    [[nodiscard]] bool isSpecialized() const { return !m_specialized.launchers.empty(); }

    /// Runs the passes for this model and, if there are more `tunings`, for those in the seats after it. A
    /// tuning gives the optimiser's settings and the shuffle; the rest is filled in here. Returns each one's
    /// score in each pass.
    std::vector<std::vector<Score>> run(const DeviceSamples& data, std::span<const records::Burst> tunings,
                                        std::span<const records::Pass> passes);

    /// Between these two, each launch is timed. A stage's time is the median of its launches.
    void startTiming();
    std::vector<StageTime> stopTiming();

private:
    void runBurst(const DeviceSamples& data, std::span<const records::Burst> tunings,
                  std::span<const records::Pass> passes, std::vector<std::vector<Score>>& scores);
    [[nodiscard]] records::Burst completed(const DeviceSamples& data, records::Burst burst,
                                           std::size_t passes) const;
    void writeBursts(const DeviceSamples& data, std::span<const records::Burst> tunings,
                     std::span<const records::Pass> passes);
    void bindSamples(const cl::Buffer& inputs, const cl::Buffer& targets);
    void launchStreamed(const DeviceSamples& data, const records::Burst& burst,
                        std::span<const records::Pass> passes);
    void launchPasses(std::span<const records::Pass> passes, unsigned first, unsigned end);
    Launcher& launcherOf(std::size_t stage);
    void launchStage(Launcher& kernel, const Stage& stage, unsigned firstPass, unsigned passes,
                     cl::Event* timer = nullptr);
    /// Adds them to `scores`, unless a resident grid gave up waiting.
    bool readScores(std::span<const records::Pass> passes, std::vector<std::vector<Score>>& scores);

    std::shared_ptr<const opencl::Queue> m_queue;
    DeviceMemory& m_memory;
    const Workspace& m_space;
    Plan m_plan;
    Launcher m_pickSamples;
    Launcher m_runOps;
    Launcher m_runLightOps;
    Launcher m_totalScores;
    SpecializedKernels m_specialized;
    unsigned m_seats = 1; ///< Of the burst under way.

    cl::Buffer m_backup;
    std::optional<SampleStream> m_stream;
    std::vector<std::vector<cl::Event>> m_timers; ///< For each stage, while timing.
};

} // namespace epochscope
