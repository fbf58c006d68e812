#include "engine/plan.h"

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
        Stage& stage = openStage(ops.front());
        unsigned warps = 0;
        for (Op op : ops) {
            cutIntoTiles(op, alone() ? TileSize{op.rows, op.columns} : m_tiling.spreadTile(op));
            if (!alone()) {
                op.first_group = stage.groups;
            } else if (isProduct(op) && op.split_shift == 0) {
                op.first_warp = warps;
                warps += divide_up(op.rows, PANEL) * divide_up(op.columns, PANEL);
            }
            stage.groups = op.first_group + op.tasks;
            append(op);
        }
        waitInGroup(alone());
    }

    /// Each group takes its own rows through as many ops as it can.
    void addInOrder(const Ops& ops) {
        bool chained = false;
        for (Op op : ops) {
            if (alone() || !m_tiling.joinsChain(op)) {
                addSideBySide({op});
                chained = false;
                continue;
            }
            cutIntoTiles(op, {m_tiling.chainRows(op.rows), op.columns});
            if (chained) {
                waitInGroup(true);
            } else {
                openStage(op).groups = op.tasks;
            }
            append(op);
            chained = true;
        }
    }

    /// Makes the stage just added the one that opens a burst.
    void markOpening() {
        m_plan.opening = m_plan.stages.back();
        m_plan.stages.clear();
    }

    Plan finish() { return std::move(m_plan); }

private:
    [[nodiscard]] bool alone() const { return m_plan.schedule == Schedule::OneGroup; }

    Stage& openStage(const Op& first) {
        if (!alone() || m_plan.stages.empty()) {
            m_plan.stages.push_back({.firstOp = static_cast<unsigned>(m_plan.ops.size()),
                                     .onlyAtStepEnd = (first.flags & FLAG_STEP_END) != 0});
        }
        return m_plan.stages.back();
    }

    void append(const Op& op) {
        m_plan.ops.push_back(op);
        ++m_plan.stages.back().ops;
    }

    void waitInGroup(bool wanted) { m_plan.ops.back().flags |= wanted ? unsigned{FLAG_WAIT} : 0U; }

    const Tiling& m_tiling;
    Plan m_plan;
};

} // namespace

Plan makePlan(PassOps ops, const Tiling& tiling, Schedule schedule) {
    for (Ops* list : {&ops.gathers, &ops.rows, &ops.gradients, &ops.norm, &ops.updates}) {
        for (Op& op : *list) {
            tiling.shape(op);
        }
    }
    if (schedule == Schedule::Automatic) {
        schedule = tiling.prefersOneGroup(ops) ? Schedule::OneGroup : Schedule::Launches;
    }

    Planner planner(tiling, schedule);
    if (tiling.gathersAhead() && !ops.gradients.empty()) {
        planner.addSideBySide(ops.gathers);
        planner.markOpening();
        for (Op gather : ops.gathers) {
            gather.flags |= FLAG_AHEAD;
            ops.gradients.push_back(gather);
        }
    } else {
        ops.rows.insert(ops.rows.begin(), ops.gathers.begin(), ops.gathers.end());
    }
    planner.addInOrder(ops.rows);
    planner.addSideBySide(ops.gradients);
    for (const Op& level : ops.norm) {
        planner.addSideBySide({level});
    }
    planner.addSideBySide(ops.updates);
    return planner.finish();
}

} // namespace epochscope
