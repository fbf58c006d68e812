#include "engine/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace epochscope {
namespace {

using namespace records;

void cutIntoTiles(Op& op, TileSize tile) {
    op.tile_rows = tile.rows;
    op.tile_columns = tile.columns;
    op.tiles_across = divide_up(op.columns, tile.columns);
    op.tasks = op.tiles_across * divide_up(op.rows, tile.rows);
}

class Planner {
public:
    Planner(const Tiling& tiling, Schedule schedule) : m_tiling(tiling) { m_plan.schedule = schedule; }

    /// Independent ops share a launch, each on its own groups.
    void addSideBySide(const Ops& ops) {
        if (ops.empty()) {
            return;
        }
        openStage(ops.front());
        addBeside(ops);
        waitInGroup(alone());
    }

    /// Each group takes its own rows through as many ops as it can. `extras` need none of the ops,
    /// and go beside the turn from forward to backward, which leaves most of the device idle.
    void addInOrder(const Ops& ops, const Ops& extras) {
        const auto joins = [&](const Op& op) {
            return !alone() && staysInRows(op) && m_tiling.joinsChain(op);
        };
        const auto turn = std::ranges::find(ops, OP_BACKWARD, &Op::kind);
        for (auto first = ops.begin(); first != ops.end();) {
            const auto end = joins(*first) ? std::find_if_not(first, ops.end(), joins) : first + 1;
            const Ops& beside = first < turn && turn <= end ? extras : Ops{};
            openStage(*first);
            if (joins(*first)) {
                addChain({first, end});
            } else {
                addBeside({*first});
            }
            addBeside(beside);
            waitInGroup(alone());
            first = end;
        }
    }

    /// Makes the stage just added the one that opens a burst.
    void markOpening() {
        m_plan.opening = m_plan.stages.back();
        m_plan.stages.clear();
    }

    Plan finish() {
        if (m_plan.schedule == Schedule::Queue) {
            joinStages();
        }
        return std::move(m_plan);
    }

private:
    [[nodiscard]] bool alone() const { return m_plan.schedule == Schedule::OneGroup; }

    /// Numbers all tasks through, as those of one stage.
    void joinStages() {
        unsigned tasks = 0;
        for (const Stage& stage : m_plan.stages) {
            for (Op& op : std::span(m_plan.ops).subspan(stage.firstOp, stage.ops)) {
                op.first_group += tasks;
                op.needed_tasks = tasks;
            }
            tasks += stage.groups;
        }
        m_plan.stages = {{0, static_cast<unsigned>(m_plan.ops.size()), tasks}};
    }

    void addBeside(const Ops& ops) {
        Stage& stage = m_plan.stages.back();
        const auto tiles = m_tiling.spreadTiles(ops);
        for (std::size_t i = 0; i < ops.size(); ++i) {
            Op op = ops[i];
            cutIntoTiles(op, alone() ? TileSize{op.rows, op.columns} : tiles[i]);
            if (!alone()) {
                op.first_group = stage.groups;
            } else if (op.split_shift == 0) {
                op.first_warp = m_busyWarps;
                m_busyWarps += isProduct(op) ? divide_up(op.rows, PANEL) * divide_up(op.columns, PANEL)
                                             : divide_up(op.rows << op.lane_shift, WARP);
            }
            stage.groups = op.first_group + op.tasks;
            append(op);
        }
    }

    void addChain(const Ops& ops) {
        Stage& stage = m_plan.stages.back();
        for (Op op : ops) {
            cutIntoTiles(op, {m_tiling.chainRows(op.rows), op.columns});
            stage.groups = op.tasks;
            append(op);
            waitInGroup(stage.ops < ops.size());
        }
    }

    void openStage(const Op& first) {
        m_busyWarps = 0;
        if (!alone() || m_plan.stages.empty()) {
            m_plan.stages.push_back({.firstOp = static_cast<unsigned>(m_plan.ops.size()),
                                     .onlyAtStepEnd = (first.flags & FLAG_STEP_END) != 0});
        }
    }

    void append(const Op& op) {
        m_plan.ops.push_back(op);
        ++m_plan.stages.back().ops;
    }

    void waitInGroup(bool wanted) { m_plan.ops.back().flags |= flagIf(wanted, FLAG_WAIT); }

    const Tiling& m_tiling;
    Plan m_plan;
    unsigned m_busyWarps = 0;
};

} // namespace

std::string describe(const Plan& plan, const Stage& stage) {
    static constexpr std::array names{
        "gather",   "targets",       "forward",     "loss",   "backward", "learn",
        "gradient", "squares",       "sum",         "update", "pool",     "unpool",
        "dropout",  "normalise",     "unnormalise", "radial", "unradial", "radial gradient",
        "moments",  "delta moments", "add slices"};
    static_assert(names.size() == OP_ADD_SLICES + 1);
    std::string text;
    for (const Op& op : plan.opsOf(stage)) {
        text += fmt::format("{}{} {}×{}", text.empty() ? "" : ", ", names.at(op.kind), op.rows, op.columns);
        text += isProduct(op) ? fmt::format("×{}", op.depth) : "";
    }
    return text;
}

Plan makePlan(PassOps ops, const Tiling& tiling, Schedule schedule) {
    for (Ops* list : ops.lists()) {
        for (Op& op : *list) {
            tiling.shape(op);
        }
    }
    if (schedule == Schedule::Automatic) {
        schedule = tiling.scheduleFor(ops);
    }

    Planner planner(tiling, schedule);
    if (tiling.gathersAhead() && !ops.gradients.empty()) {
        planner.addSideBySide(ops.gathers);
        planner.markOpening();
        for (Op& gather : ops.gathers) {
            gather.flags |= FLAG_AHEAD;
        }
    } else {
        ops.rows.insert(ops.rows.begin(), ops.gathers.begin(), ops.gathers.end());
        ops.gathers.clear();
    }
    planner.addInOrder(ops.rows, ops.gathers);
    planner.addSideBySide(ops.gradients);
    planner.addSideBySide(ops.merges);
    for (const Op& level : ops.norm) {
        planner.addSideBySide({level});
    }
    planner.addSideBySide(ops.updates);
    return planner.finish();
}

} // namespace epochscope
