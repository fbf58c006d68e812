#include "engine/plan_runner.h"

#include "engine/sample_buffers.h"
#include "shared/random.h"

#include <cstring>

namespace epochscope {
namespace {

using namespace records;

void setArgument(cl::Kernel& kernel, cl_uint index, const auto& value) {
    opencl::check(kernel.setArg(index, value), "preparing a kernel");
}

cl::Kernel createKernel(const Kernels& kernels, const char* name, const DeviceMemory& memory) {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(kernels.program, name, &status);
    opencl::check(status, "preparing a kernel");
    setArgument(kernel, 0, memory.buffer());
    return kernel;
}

} // namespace

PlanRunner::PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space, unsigned opsOffset, PassOps ops, Schedule schedule)
    : m_queue(kernels.queue), m_memory(memory), m_groupSize(kernels.variant.groupSize), m_passRows(space.rows), m_opsOffset(opsOffset),
      m_plan(makePlan(std::move(ops), *Tiling::create(kernels.variant, m_queue->device.computeUnits), schedule)),
      m_pickSamples(createKernel(kernels, "pick_samples", memory)), m_runOps(createKernel(kernels, "run_ops", memory)),
      m_totalScores(createKernel(kernels, "total_scores", memory)) {
    m_memory.write(m_opsOffset, std::as_bytes(std::span(m_plan.ops)));
}

std::vector<Score> PlanRunner::run(const DeviceSamples& data, Burst tuning, std::span<const Pass> passes) {
    writeBurst(data, tuning, passes);
    setArgument(m_pickSamples, 1, data.m_buffers->rows);
    setArgument(m_runOps, 1, data.m_buffers->inputs);
    setArgument(m_runOps, 2, data.m_buffers->targets);
    launchOverItems(m_pickSamples, static_cast<unsigned>(passes.size()) * m_passRows);
    launchStages(passes);
    return readScores(passes);
}

void PlanRunner::writeBurst(const DeviceSamples& data, Burst burst, std::span<const Pass> passes) {
    burst.passes = static_cast<unsigned>(passes.size());
    burst.pass_rows = m_passRows;
    burst.picks = m_memory.layout().picks;
    burst.scores = m_memory.layout().scores;
    burst.totals = m_memory.layout().totals;
    burst.set_rows = data.count();
    burst.shuffle_side = counter::shuffle_side(data.count());
    burst.has_bytes = data.samples().bytes.empty() ? 0 : 1;
    burst.has_targets = data.samples().targets.empty() ? 0 : 1;
    burst.byte_scale = data.samples().byteScale;
    burst.byte_offset = data.samples().byteOffset;

    std::vector<std::byte> head(sizeof burst + passes.size_bytes());
    std::memcpy(head.data(), &burst, sizeof burst);
    std::memcpy(head.data() + sizeof burst, passes.data(), passes.size_bytes());
    m_memory.write(0, head);
}

void PlanRunner::launchStages(std::span<const Pass> passes) {
    const auto count = static_cast<unsigned>(passes.size());
    if (m_plan.opening.ops > 0) {
        launchStage(m_plan.opening, 0, 1);
    }
    if (m_plan.schedule == Schedule::OneGroup) {
        launchStage(m_plan.stages.front(), 0, count);
        return;
    }
    for (unsigned pass = 0; pass < count; ++pass) {
        for (const Stage& stage : m_plan.stages) {
            if (!stage.onlyAtStepEnd || passes[pass].closes_step != 0) {
                launchStage(stage, pass, 1);
            }
        }
    }
}

void PlanRunner::launchStage(const Stage& stage, unsigned firstPass, unsigned passes) {
    constexpr unsigned opFloats = sizeof(Op) / sizeof(float);
    setArgument(m_runOps, 3, cl_uint4{{m_opsOffset + stage.firstOp * opFloats, stage.ops, firstPass, passes}});
    launch(m_runOps, stage.groups);
}

void PlanRunner::launchOverItems(const cl::Kernel& kernel, unsigned items) {
    constexpr unsigned itemsWorthACore = 4096;
    launch(kernel, divide_up(items, m_groupSize == 1 ? itemsWorthACore : m_groupSize));
}

void PlanRunner::launch(const cl::Kernel& kernel, unsigned groups) {
    opencl::check(m_queue->commands.enqueueNDRangeKernel(kernel, cl::NullRange, std::size_t{groups} * m_groupSize, m_groupSize), "starting a kernel");
}

std::vector<Score> PlanRunner::readScores(std::span<const Pass> passes) {
    const unsigned chunks = divide_up(m_passRows, SCORE_CHUNK);
    launchOverItems(m_totalScores, static_cast<unsigned>(passes.size()) * chunks);
    std::vector<float> totals(passes.size() * chunks * 2);
    m_memory.read(m_memory.layout().totals, totals);

    std::vector<Score> scores(passes.size());
    for (std::size_t pass = 0, at = 0; pass < passes.size(); ++pass) {
        scores[pass].rows = passes[pass].rows;
        for (unsigned chunk = 0; chunk < chunks; ++chunk, at += 2) {
            scores[pass] += {totals[at], totals[at + 1], 0};
        }
    }
    return scores;
}

} // namespace epochscope
