#include "engine/tiling.h"

#include <algorithm>

namespace epochscope {
namespace {

using namespace records;

/// Multiply-adds that one core does in about the time it takes to start the others and wait for them.
constexpr double launchWork = 500'000;
constexpr unsigned blockRows = 4;

double workOf(const Op& op) {
    // An epilogue costs about as much as this many more multiply-adds for each result.
    const double epilogue = op.kind == OP_LEARN || op.kind == OP_UPDATE ? 32 : 8;
    if (isReduction(op)) {
        return epilogue * op.depth * std::max(op.image.samples, 1U) * op.rows * op.columns;
    }
    return (isProduct(op) || op.kind >= OP_RADIAL ? op.depth + epilogue : epilogue) *
           round_up(op.rows, blockRows) * op.columns;
}

class CpuTiling final : public Tiling {
public:
    explicit CpuTiling(unsigned cores) : m_cores(std::max(cores, 1U)) {}

    void shape(Op& op) const override { op.flags |= flagIf(isThin(op), FLAG_THIN); }

    /// Each slice's inputs should stay in a core's cache, and each is one more copy of the weights to add.
    [[nodiscard]] std::vector<unsigned> slicesOf(const Ops& gradients) const override {
        std::vector<unsigned> slices;
        for (const Op& op : gradients) {
            slices.push_back(std::clamp(op.depth / 1024, 1U, 16U));
        }
        return slices;
    }

    [[nodiscard]] bool joinsChain(const Op& op) const override {
        // With few rows for each core, every core would fetch all the weights for little work.
        return !isProduct(op) || op.rows >= 16 * m_cores || workOf(op) < 2 * launchWork;
    }

    [[nodiscard]] unsigned chainRows(unsigned rows) const override {
        const unsigned strips = round_up(divide_up(rows, STRIP_ROWS), m_cores);
        return round_up(divide_up(rows, strips), blockRows);
    }

    [[nodiscard]] std::vector<TileSize> spreadTiles(const Ops& ops) const override {
        std::vector<TileSize> tiles;
        for (const Op& op : ops) {
            tiles.push_back(spreadTile(op));
        }
        return tiles;
    }

    [[nodiscard]] TileSize spreadTile(const Op& op) const {
        if (op.kind == OP_SQUARES || op.kind == OP_SUM) {
            return {1024, 1};
        }
        if (op.kind == OP_LOSS) {
            return {chainRows(op.rows), op.columns};
        }
        if (op.kind == OP_MOMENTS || op.kind == OP_DELTA_MOMENTS) {
            return {divide_up(op.rows, 4 * m_cores), op.columns};
        }
        if (isElementwise(op)) {
            return {op.rows, round_up(divide_up(op.columns, 4 * m_cores), PANEL)};
        }
        if (hasWindows(op)) {
            const unsigned rows = op.kind == OP_GRADIENT
                                      ? op.image.slice_rows
                                      : round_up(divide_up(op.rows, 4 * m_cores), QUAD_ROWS);
            const unsigned across = divide_up(2 * m_cores, divide_up(op.rows, rows));
            return {rows, round_up(divide_up(op.columns, across), PANEL)};
        }
        const unsigned down = divide_up(op.rows, STRIP_ROWS);
        const unsigned across = divide_up(2 * m_cores, down);
        return {round_up(divide_up(op.rows, down), blockRows),
                std::min(round_up(divide_up(op.columns, across), 2 * PANEL), 384U)};
    }

    [[nodiscard]] Schedule scheduleFor(const PassOps& ops) const override {
        double work = 0;
        for (const Ops* list : {&ops.rows, &ops.gradients, &ops.merges, &ops.updates}) {
            for (const Op& op : *list) {
                work += workOf(op);
            }
        }
        // Large stages hide the time that cores take to wake, and would keep others waiting for long.
        return work < 4 * launchWork || m_cores == 1
                   ? Schedule::OneGroup
                   : (work < 1000 * launchWork ? Schedule::Queue : Schedule::Launches);
    }

    [[nodiscard]] bool gathersAhead() const override { return false; }

private:
    unsigned m_cores;
};

} // namespace

std::unique_ptr<Tiling> cpuTiling(unsigned cores) {
    return std::make_unique<CpuTiling>(cores);
}

} // namespace epochscope
