#include "engine/plan_runner.h"

#include "engine/sample_buffers.h"
#include "shared/random.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace epochscope {

using namespace records;

PlanRunner::PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space,
                       unsigned opsOffset, PassOps ops, Schedule schedule)
    : m_queue(kernels.queue), m_memory(memory), m_passRows(space.rows), m_opsOffset(opsOffset),
      m_plan(
          makePlan(std::move(ops), *Tiling::create(kernels.variant, m_queue->device.computeUnits), schedule)),
      m_pickSamples(kernels.program, "pick_samples", kernels.variant.groupSize, memory),
      m_runOps(kernels.program, "run_ops", kernels.variant.groupSize, memory),
      m_totalScores(kernels.program, "total_scores", kernels.variant.groupSize, memory) {
    m_memory.write(m_opsOffset, std::as_bytes(std::span(m_plan.ops)));
}

std::vector<Score> PlanRunner::run(const DeviceSamples& data, Burst tuning, std::span<const Pass> passes) {
    writeBurst(data, tuning, passes);
    const auto bindSamples = [&](Launcher& kernel) {
        kernel.set(1, data.m_buffers->inputs);
        kernel.set(2, data.m_buffers->targets);
    };
    bindSamples(m_runOps);
    std::ranges::for_each(m_specialized.launchers, bindSamples);
    m_pickSamples.set(1, data.m_buffers->rows);
    m_pickSamples.launchOverItems(*m_queue, passes.size() * m_passRows);
    if (m_specialized.residentGroups > 0) {
        m_memory.backUpState();
    }
    launchStages(passes);
    if (auto scores = readScores(passes)) {
        return std::move(*scores);
    }
    m_memory.restoreState();
    useKernels({});
    return run(data, tuning, passes);
}

void PlanRunner::useKernels(SpecializedKernels kernels) {
    m_specialized = std::move(kernels);
}

void PlanRunner::writeBurst(const DeviceSamples& data, Burst burst, std::span<const Pass> passes) {
    burst.passes = static_cast<unsigned>(passes.size());
    burst.pass_rows = m_passRows;
    burst.picks = m_memory.layout().picks;
    burst.scores = m_memory.layout().scores;
    burst.arrivals = m_memory.layout().arrivals;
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
    if (m_plan.opening.ops > 0) {
        launchStage(m_runOps, m_plan.opening, 0, 1);
    }
    const auto count = static_cast<unsigned>(passes.size());
    if (m_specialized.residentGroups > 0) {
        launchStage(m_specialized.launchers.front(), {.groups = m_specialized.residentGroups}, 0, count);
        return;
    }
    const unsigned passesAtOnce = m_plan.schedule == Schedule::OneGroup ? count : 1;
    for (unsigned pass = 0; pass < count; pass += passesAtOnce) {
        for (std::size_t i = 0; i < m_plan.stages.size(); ++i) {
            Stage stage = m_plan.stages[i];
            if (const Op& op = m_plan.ops[stage.firstOp]; (op.flags & FLAG_INFERENCE) != 0) {
                stage.groups = divide_up(passes[pass].rows, op.tile_rows) * op.tiles_across;
            }
            if (!stage.onlyAtStepEnd || passes[pass].closes_step != 0) {
                launchStage(isSpecialized() ? m_specialized.launchers[i] : m_runOps, stage, pass,
                            passesAtOnce);
            }
        }
    }
}

void PlanRunner::launchStage(Launcher& kernel, const Stage& stage, unsigned firstPass, unsigned passes) {
    constexpr unsigned opFloats = sizeof(Op) / sizeof(float);
    kernel.set(3, cl_uint4{{m_opsOffset + stage.firstOp * opFloats, stage.ops, firstPass, passes}});
    kernel.launch(*m_queue, stage.groups);
}

std::optional<std::vector<Score>> PlanRunner::readScores(std::span<const Pass> passes) {
    const unsigned chunks = divide_up(m_passRows, SCORE_CHUNK);
    m_totalScores.launchOverItems(*m_queue, passes.size() * chunks);
    const std::size_t first = m_memory.layout().totals - m_memory.layout().arrivals;
    std::vector<float> totals(first + passes.size() * chunks * 2);
    m_memory.read(m_memory.layout().arrivals, totals);
    if ((std::bit_cast<unsigned>(totals[0]) & GAVE_UP_WAITING) != 0) {
        return std::nullopt;
    }

    std::vector<Score> scores(passes.size());
    for (std::size_t pass = 0, at = first; pass < passes.size(); ++pass) {
        scores[pass].rows = passes[pass].rows;
        for (unsigned chunk = 0; chunk < chunks; ++chunk, at += 2) {
            scores[pass] += {totals[at], totals[at + 1], 0};
        }
    }
    return scores;
}

} // namespace epochscope
