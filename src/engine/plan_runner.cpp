#include "engine/plan_runner.h"

#include "engine/sample_buffers.h"
#include "shared/random.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace epochscope {

using namespace records;

PlanRunner::PlanRunner(const Kernels& kernels, DeviceMemory& memory, const Workspace& space, PassOps ops,
                       Schedule schedule)
    : m_queue(kernels.queue), m_memory(memory), m_space(space),
      m_plan(
          makePlan(std::move(ops), *Tiling::create(kernels.variant, m_queue->device.computeUnits), schedule)),
      m_pickSamples(kernels.program, "pick_samples", kernels.variant.groupSize, memory),
      m_runOps(kernels.program, "run_ops", kernels.variant.groupSize, memory),
      m_runLightOps(kernels.program, kernels.variant.groupSize > 1 ? "run_light_ops" : "run_ops",
                    kernels.variant.groupSize, memory),
      m_totalScores(kernels.program, "total_scores", kernels.variant.groupSize, memory) {
    m_memory.write(m_space.opsStart, std::as_bytes(std::span(m_plan.ops)));
}

std::vector<std::vector<Score>> PlanRunner::run(const DeviceSamples& data, std::span<const Burst> tunings,
                                                std::span<const Pass> passes) {
    if (data.streams() && !(m_stream && m_stream->suits(data))) {
        m_stream.emplace(*m_queue, data, m_space.rows);
    }
    m_seats = static_cast<unsigned>(tunings.size());
    std::vector<std::vector<Score>> scores(tunings.size());
    for (auto& own : scores) {
        own.reserve(passes.size());
    }
    while (scores.front().size() < passes.size()) {
        const std::size_t first = scores.front().size();
        runBurst(data, tunings,
                 passes.subspan(first, std::min<std::size_t>(m_space.maxPasses, passes.size() - first)),
                 scores);
    }
    return scores;
}

void PlanRunner::runBurst(const DeviceSamples& data, std::span<const Burst> tunings,
                          std::span<const Pass> passes, std::vector<std::vector<Score>>& scores) {
    writeBursts(data, tunings, passes);
    m_pickSamples.set(2, data.streams() ? cl::Buffer() : data.m_buffers->rows);
    m_pickSamples.launchOverItems(*m_queue, passes.size() * m_space.rows, m_seats);
    if (m_specialized.residentGroups > 0) {
        m_memory.copyStateTo(m_backup);
    }
    const Burst burst = completed(data, tunings.front(), passes.size());
    if (data.streams()) {
        launchStreamed(data, burst, passes);
    } else {
        bindSamples(data.m_buffers->inputs, data.m_buffers->targets);
        launchPasses(passes, 0, burst.passes);
    }
    if (!readScores(passes, scores)) {
        m_memory.copyStateFrom(m_backup);
        useKernels({});
    }
}

void PlanRunner::useKernels(SpecializedKernels kernels) {
    m_specialized = std::move(kernels);
}

Burst PlanRunner::completed(const DeviceSamples& data, Burst burst, std::size_t passes) const {
    burst.passes = static_cast<unsigned>(passes);
    burst.pass_rows = m_space.rows;
    burst.picks = m_memory.layout().picks;
    burst.scores = m_memory.layout().scores;
    burst.arrivals = m_memory.layout().arrivals;
    burst.queued_tasks = m_plan.schedule == Schedule::Queue ? m_plan.stages.front().groups : 0;
    burst.totals = m_memory.layout().totals;
    burst.set_rows = data.count();
    burst.shuffle_side = counter::shuffle_side(data.count());
    burst.has_bytes = data.samples().bytes.empty() ? 0 : 1;
    burst.has_targets =
        (m_space.ops.gathers.back().flags & FLAG_REPLICATES) != 0 || !data.samples().targets.empty() ? 1 : 0;
    burst.byte_scale = data.samples().byteScale;
    burst.byte_offset = data.samples().byteOffset;
    burst.ring_passes = data.streams() ? m_stream->ringPasses() : 0;

    return burst;
}

void PlanRunner::writeBursts(const DeviceSamples& data, std::span<const Burst> tunings,
                             std::span<const Pass> passes) {
    std::vector<Burst> bursts(tunings.size());
    std::ranges::transform(tunings, bursts.begin(),
                           [&](const Burst& tuning) { return completed(data, tuning, passes.size()); });
    if (m_seats > 1) {
        m_memory.write(0, std::as_bytes(std::span(bursts)), m_seats);
    }
    std::vector<std::byte> head(sizeof(Burst) + passes.size_bytes());
    std::memcpy(head.data(), bursts.data(), sizeof(Burst));
    std::memcpy(head.data() + sizeof(Burst), passes.data(), passes.size_bytes());
    m_memory.write(0, head);
}

void PlanRunner::bindSamples(const cl::Buffer& inputs, const cl::Buffer& targets) {
    const auto bind = [&](Launcher& kernel) {
        kernel.set(2, inputs);
        kernel.set(3, targets);
    };
    bind(m_runOps);
    bind(m_runLightOps);
    std::ranges::for_each(m_specialized.launchers, bind);
}

void PlanRunner::launchStreamed(const DeviceSamples& data, const Burst& burst, std::span<const Pass> passes) {
    bindSamples(m_stream->inputs(), m_stream->targets());
    // The last pass of each stretch may gather the first of the next.
    const unsigned stretch = burst.ring_passes - 1;
    for (unsigned first = 0; first < burst.passes; first += stretch) {
        m_stream->send(*m_queue, data, burst, passes, first == 0 ? 0 : first + 1,
                       std::min(first + stretch + 1, burst.passes));
        launchPasses(passes, first, std::min(first + stretch, burst.passes));
    }
}

void PlanRunner::launchPasses(std::span<const Pass> passes, unsigned first, unsigned end) {
    if (m_plan.opening.ops > 0 && first == 0) {
        launchStage(m_runOps, m_plan.opening, 0, 1);
    }
    if (m_specialized.residentGroups > 0) {
        launchStage(m_specialized.launchers.front(), {.groups = m_specialized.residentGroups}, first,
                    end - first);
        return;
    }
    if (m_plan.schedule == Schedule::Queue) {
        Stage cores = m_plan.stages.front();
        cores.groups = std::min(cores.groups, m_queue->device.computeUnits);
        m_memory.clear(m_memory.layout().arrivals, 2 * PANEL);
        launchStage(m_runOps, cores, first, end - first);
        return;
    }
    const unsigned passesAtOnce = m_plan.schedule == Schedule::OneGroup ? end - first : 1;
    for (unsigned pass = first; pass < end; pass += passesAtOnce) {
        for (std::size_t i = 0; i < m_plan.stages.size(); ++i) {
            Stage stage = m_plan.stages[i];
            if (const Op& op = m_plan.ops[stage.firstOp]; (op.flags & FLAG_INFERENCE) != 0) {
                stage.groups =
                    divide_up(rows_of_samples(&op, passes[pass].rows), op.tile_rows) * op.tiles_across;
            }
            if (!stage.onlyAtStepEnd || passes[pass].closes_step != 0) {
                launchStage(launcherOf(i), stage, pass, passesAtOnce,
                            m_timers.empty() ? nullptr : &m_timers[i].emplace_back());
            }
        }
    }
}

Launcher& PlanRunner::launcherOf(std::size_t stage) {
    if (isSpecialized()) {
        return m_specialized.launchers[stage];
    }
    const auto ops = m_plan.opsOf(m_plan.stages[stage]);
    return std::ranges::all_of(ops, [](const Op& op) { return family_of(&op) == FAMILY_LIGHT; })
               ? m_runLightOps
               : m_runOps;
}

void PlanRunner::launchStage(Launcher& kernel, const Stage& stage, unsigned firstPass, unsigned passes,
                             cl::Event* timer) {
    constexpr unsigned opFloats = sizeof(Op) / sizeof(float);
    kernel.set(4, cl_uint4{{m_space.opsStart + stage.firstOp * opFloats, stage.ops, firstPass, passes}});
    kernel.launch(*m_queue, stage.groups, m_seats, timer);
}

void PlanRunner::startTiming() {
    m_timers.resize(m_plan.stages.size());
}

std::vector<StageTime> PlanRunner::stopTiming() {
    std::vector<StageTime> times;
    for (const auto& timers : std::exchange(m_timers, {})) {
        std::vector<cl_ulong> nanoseconds(timers.size());
        std::ranges::transform(timers, nanoseconds.begin(), opencl::nanosecondsOf);
        std::ranges::sort(nanoseconds);
        const Stage& stage = m_plan.stages[times.size()];
        times.push_back({describe(m_plan, stage), stage.groups,
                         static_cast<double>(nanoseconds.at(timers.size() / 2)) / 1000});
        for (const Op& op : m_plan.opsOf(stage)) {
            times.back().multiplyAdds += isProduct(op) ? 1.0 * op.rows * op.columns * op.depth : 0;
        }
    }
    return times;
}

bool PlanRunner::readScores(std::span<const Pass> passes, std::vector<std::vector<Score>>& scores) {
    const unsigned chunks = divide_up(m_space.rows, SCORE_CHUNK);
    m_totalScores.launchOverItems(*m_queue, passes.size() * chunks, m_seats);
    const std::size_t first = m_memory.layout().totals - m_memory.layout().arrivals;
    std::vector<float> totals(m_seats * (first + passes.size() * chunks * 2));
    m_memory.read(m_memory.layout().arrivals, totals, m_seats);
    if ((std::bit_cast<unsigned>(totals[0]) & GAVE_UP_WAITING) != 0) {
        return false;
    }
    std::size_t at = 0;
    for (auto& own : scores) {
        at += first;
        for (const Pass& pass : passes) {
            own.push_back({0, 0, pass.rows});
            for (unsigned chunk = 0; chunk < chunks; ++chunk, at += 2) {
                own.back() += {totals[at], totals[at + 1], 0};
            }
        }
    }
    return true;
}

} // namespace epochscope
