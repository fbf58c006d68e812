#pragma once

#include "engine/device_memory.h"
#include "engine/device_samples.h"
#include "engine/kernels.h"
#include "engine/plan.h"
#include "engine/score.h"

namespace epochscope {

/// Launches a plan's stages on a model's memory.
class PlanRunner {
public:
    /// Keeps the plan's ops in `memory` from `opsOffset` on.
    PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space, unsigned opsOffset, PassOps ops, Schedule schedule);

    [[nodiscard]] Schedule schedule() const { return m_plan.schedule; }

    /// Runs at most the workspace's `maxPasses` and returns their scores. `tuning` gives the
    /// optimiser's settings and the shuffle; the rest of it is filled in here.
    std::vector<Score> run(const DeviceSamples& data, records::Burst tuning, std::span<const records::Pass> passes);

private:
    void writeBurst(const DeviceSamples& data, records::Burst burst, std::span<const records::Pass> passes);
    void launchStages(std::span<const records::Pass> passes);
    void launchStage(const Stage& stage, unsigned firstPass, unsigned passes);
    void launchOverItems(const cl::Kernel& kernel, unsigned items);
    void launch(const cl::Kernel& kernel, unsigned groups);
    std::vector<Score> readScores(std::span<const records::Pass> passes);

    std::shared_ptr<const opencl::Queue> m_queue;
    DeviceMemory& m_memory;
    unsigned m_groupSize;
    unsigned m_passRows;
    unsigned m_opsOffset;
    Plan m_plan;
    cl::Kernel m_pickSamples;
    cl::Kernel m_runOps;
    cl::Kernel m_totalScores;
};

} // namespace epochscope
