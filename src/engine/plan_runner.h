#pragma once

#include "engine/device_samples.h"
#include "engine/kernels.h"
#include "engine/launcher.h"
#include "engine/plan.h"
#include "engine/score.h"

#include <optional>

namespace epochscope {

/// Launches a plan's stages on a model's memory.
class PlanRunner {
public:
    /// Keeps the plan's ops in `memory` from `opsOffset` on.
    PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space, unsigned opsOffset,
               PassOps ops, Schedule schedule);

    [[nodiscard]] const Plan& plan() const { return m_plan; }

    /// Uses these from now on. None means the general kernel.
    void useKernels(SpecializedKernels kernels);
    [[nodiscard]] bool isSpecialized() const { return !m_specialized.launchers.empty(); }

    /// Runs at most the workspace's `maxPasses` and returns their scores. `tuning` gives the
    /// optimiser's settings and the shuffle; the rest of it is filled in here.
    std::vector<Score> run(const DeviceSamples& data, records::Burst tuning,
                           std::span<const records::Pass> passes);

private:
    void writeBurst(const DeviceSamples& data, records::Burst burst, std::span<const records::Pass> passes);
    void launchStages(std::span<const records::Pass> passes);
    void launchStage(Launcher& kernel, const Stage& stage, unsigned firstPass, unsigned passes);
    /// Nothing if a resident grid gave up waiting.
    std::optional<std::vector<Score>> readScores(std::span<const records::Pass> passes);

    std::shared_ptr<const opencl::Queue> m_queue;
    DeviceMemory& m_memory;
    unsigned m_passRows;
    unsigned m_opsOffset;
    Plan m_plan;
    Launcher m_pickSamples;
    Launcher m_runOps;
    Launcher m_totalScores;
    SpecializedKernels m_specialized;
};

} // namespace epochscope
