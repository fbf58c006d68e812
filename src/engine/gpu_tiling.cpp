#include "engine/tiling.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

namespace epochscope {
namespace {

using namespace records;

/// Work-groups that keep a large GPU busy. A constant, because sums must not depend on the device's size.
constexpr unsigned plentyOfGroups = 128;

unsigned log2Floor(unsigned value) {
    return static_cast<unsigned>(std::bit_width(std::max(value, 1U))) - 1;
}

unsigned tileCount(const Op& op, TileSize tile) {
    return divide_up(op.rows, tile.rows) * divide_up(op.columns, tile.columns);
}

bool isOnBatchRows(const Op& op) {
    return (op.kind == OP_FORWARD || op.kind == OP_BACKWARD) && !hasWindows(op);
}

/// A tile of about so many 16 × 16 blocks.
TileSize tileOfBlocks(const Op& op, unsigned blocks) {
    const unsigned across =
        std::min({blocks % 4 == 0 && blocks > 4 ? 4U : 2U, blocks, divide_up(op.columns, PANEL)});
    const unsigned down = std::min(blocks / across, divide_up(op.rows, PANEL));
    return {down * PANEL, blocks / down * PANEL};
}

/// What the two GPU bodies have in common: all but their products.
class GpuTiling : public Tiling {
public:
    // A grid that can stay resident pays for a wait between stages instead of a launch.
    GpuTiling(const Variant& variant, unsigned computeUnits, unsigned chainWeights)
        : m_groupSize(variant.groupSize), m_computeUnits(computeUnits), m_chainWeights(chainWeights),
          m_launchTime(variant.hasPtx ? 1.3 : 4) {}

    void shape(Op& op) const final {
        if (isThin(op)) {
            op.flags |= FLAG_THIN;
            op.lane_shift = 2;
            op.split_shift = log2Floor(m_groupSize / 4);
            return;
        }
        if (isProduct(op) && !hasWindows(op) && isShallow(op)) {
            op.flags |= FLAG_SHALLOW;
            return;
        }
        if (isProduct(op)) {
            shapeProduct(op);
            return;
        }
        if (isReduction(op)) {
            op.lane_shift = 2;
            const unsigned terms = op.kind == OP_ADD_SLICES ? divide_up(op.depth, 4) : op.image.samples;
            op.split_shift = log2Floor(std::min(terms, m_groupSize / 4));
            return;
        }
        const unsigned lanes = std::bit_ceil(divide_up(op.columns, 4));
        const unsigned room =
            op.kind == OP_LOSS
                ? (op.columns > 256 ? 32U : 16U)
                : m_groupSize / std::bit_ceil(std::min<unsigned>(op.rows, isElementwise(op) ? PANEL : 4));
        op.lane_shift = log2Floor(std::min(lanes, room));
    }

    /// Shortens the longest tasks for as long as that adds no further wave of work-groups.
    [[nodiscard]] std::vector<unsigned> slicesOf(const Ops& gradients) const final {
        Ops ops = gradients;
        std::vector<unsigned> slices(ops.size(), 1);
        std::vector<unsigned> groupsInSlice;
        for (Op& op : ops) {
            shapeProduct(op);
            groupsInSlice.push_back(tileCount(op, productTile(op, m_groupSize / WARP)));
        }
        std::uint64_t groups = std::reduce(groupsInSlice.begin(), groupsInSlice.end(), std::uint64_t{0});
        const std::uint64_t wave = plentyOfGroups * groupsOnUnit();
        const std::uint64_t most = (3 * groups + wave - 1) / wave * wave;
        const auto length = [&](std::size_t i) { return ops[i].depth / slices[i] >> ops[i].split_shift; };
        while (!ops.empty()) {
            const std::size_t longest =
                std::ranges::max(std::views::iota(std::size_t{0}, ops.size()), {}, length);
            groups += groupsInSlice[longest];
            if (groups > most || length(longest) < 4 * PANEL) {
                break;
            }
            ++slices[longest];
        }
        return slices;
    }

    [[nodiscard]] bool joinsChain(const Op& op) const final {
        if (isElementwise(op)) {
            return std::uint64_t{op.columns} * std::max(op.image.entries, 1U) <= 256;
        }
        return !isProduct(op) ||
               std::uint64_t{round_up(op.columns, PANEL)} * round_up(op.depth, PANEL) <= m_chainWeights;
    }

    /// The longest passes are those that score a small network, often for a whole flock. They have groups to
    /// spare.
    [[nodiscard]] unsigned chainRows(unsigned rows) const final {
        return rows >= plentyOfGroups * 2 * PANEL ? 4 * PANEL : PANEL;
    }

    /// A compute unit fetches only so many bytes a cycle, so the best tiles are the smallest that
    /// leave none of them a second one.
    [[nodiscard]] std::vector<TileSize> spreadTiles(const Ops& ops) const final {
        const auto tilesFor = [&](unsigned warps) {
            std::vector<TileSize> tiles;
            for (const Op& op : ops) {
                tiles.push_back(tileFor(op, warps));
            }
            return tiles;
        };
        for (const unsigned warps : {1, 2, 4, 8, 12, 16, 24, 32}) {
            auto tiles = tilesFor(warps);
            if (std::inner_product(ops.begin(), ops.end(), tiles.begin(), std::uint64_t{0}, std::plus{},
                                   tileCount) <= m_computeUnits) {
                return tiles;
            }
        }
        return tilesFor(m_groupSize / WARP);
    }

    [[nodiscard]] Schedule scheduleFor(const PassOps& ops) const final {
        // Microseconds. Spread over the device, the gradients and each 16 rows run side by side.
        const double launch = m_launchTime;
        // After a wait for the device, each op of a chain finds little in its cache.
        constexpr double coldStart = 0.55;
        double alone = 0;
        double spread = 2 * launch;
        for (const Op& op : ops.rows) {
            alone += timeInOneGroup(op);
            spread += staysInRows(op) && joinsChain(op)
                          ? coldStart + timeInOneGroup(op) / divide_up(op.rows, PANEL)
                          : launch;
        }
        for (const Ops* list : {&ops.gradients, &ops.merges}) {
            for (const Op& op : *list) {
                alone += timeInOneGroup(op);
            }
        }
        spread += ops.merges.empty() ? 0 : launch;
        spread += ops.updates.empty() ? 0 : launch * static_cast<double>(1 + ops.norm.size());
        return alone < spread ? Schedule::OneGroup : Schedule::Resident;
    }

    [[nodiscard]] bool gathersAhead() const final { return true; }

protected:
    virtual void shapeProduct(Op& op) const = 0;
    /// Work for about this many warps, where there is a choice.
    [[nodiscard]] virtual TileSize productTile(const Op& op, unsigned warps) const = 0;
    /// Whether a product is faster without a tile.
    [[nodiscard]] virtual bool isShallow(const Op& op) const = 0;
    /// Microseconds that one work-group needs for a 16 × 16 × 16 product.
    [[nodiscard]] virtual double timeOfBlock() const = 0;
    /// Work-groups that a compute unit has the registers to run at once.
    [[nodiscard]] virtual unsigned groupsOnUnit() const = 0;
    [[nodiscard]] unsigned groupSize() const { return m_groupSize; }

private:
    [[nodiscard]] TileSize tileFor(const Op& op, unsigned warps) const {
        if (isThin(op)) {
            return {op.kind == OP_FORWARD ? 1 : m_groupSize, PANEL};
        }
        if ((op.flags & FLAG_SHALLOW) != 0) {
            return tileOfBlocks(op, divide_up(warps, 2));
        }
        return isProduct(op) ? productTile(op, warps) : rowsTile(op);
    }

    [[nodiscard]] TileSize rowsTile(const Op& op) const {
        if (op.kind >= OP_POOL) {
            const unsigned turns = isReduction(op) || op.image.entries > 4 ? 1 : 4;
            return {turns * m_groupSize >> op.lane_shift >> op.split_shift, 4U << op.lane_shift};
        }
        return {m_groupSize >> op.lane_shift, op.kind == OP_LOSS ? op.columns : 16U << op.lane_shift};
    }

    [[nodiscard]] double timeInOneGroup(const Op& op) const {
        const double epilogue = op.kind == OP_LEARN && !isThin(op) ? 0.08 : 0.03;
        if (isThin(op)) {
            return epilogue * divide_up(op.rows + op.depth, PANEL) * divide_up(op.columns, PANEL) / 2;
        }
        return tileCount(op, {PANEL, PANEL}) *
               (epilogue + (isProduct(op) ? timeOfBlock() * divide_up(op.depth, PANEL) : 0));
    }

    unsigned m_groupSize;
    unsigned m_computeUnits;
    unsigned m_chainWeights;
    double m_launchTime;
};

class TensorCoreTiling final : public GpuTiling {
public:
    TensorCoreTiling(const Variant& variant, unsigned computeUnits)
        : GpuTiling(variant, computeUnits, 12'000) {}

private:
    static constexpr TileSize largeTile{128, 128};
    static constexpr TileSize mediumTile{QUAD_ROWS, 2 * PANEL};

    void shapeProduct(Op& op) const override {
        const bool chained = isOnBatchRows(op) && joinsChain(op);
        const std::uint64_t blockSteps =
            std::uint64_t{tileCount(op, {PANEL, PANEL})} * divide_up(op.depth, PANEL);
        if (!hasWindows(op) && !chained && std::min(op.rows, op.columns) >= 128 && op.depth >= 64 &&
            tileCount(op, largeTile) >= plentyOfGroups * 3 / 4) {
            op.block_rows = op.block_columns = largeTile.rows;
        } else if (hasWindows(op) ||
                   (!chained && std::min(op.rows, op.depth) >= 64 && op.columns > PANEL &&
                    blockSteps > 20'000 && tileCount(op, mediumTile) >= plentyOfGroups / 2)) {
            shapeMedium(op);
        } else {
            op.block_rows = op.block_columns = PANEL;
            // Split as far as there are idle warps and each still has a few steps of depth.
            const unsigned idle = chained ? warps() / divide_up(op.columns, PANEL)
                                          : warps() * plentyOfGroups / tileCount(op, {PANEL, PANEL});
            const unsigned steps = divide_up(op.depth, PANEL) / (isOnBatchRows(op) ? (chained ? 4 : 2) : 8);
            op.split_shift = log2Floor(std::min({idle, steps, warps()}));
        }
    }

    /// The most warps, side by side, that a product's columns keep busy. They share their loads of a.
    [[nodiscard]] unsigned warpsAcross(const Op& op) const {
        return std::gcd(divide_up(op.columns, mediumTile.columns), warps() / 2);
    }

    void shapeMedium(Op& op) const {
        op.block_rows = mediumTile.rows;
        op.block_columns = mediumTile.columns;
        const unsigned idle = warps() * plentyOfGroups / tileCount(op, mediumTile);
        op.split_shift = log2Floor(hasWindows(op) && op.kind == OP_GRADIENT
                                       ? warps() / warpsAcross(op)
                                       : std::min({idle, op.depth / (4 * PANEL), warps()}));
    }

    [[nodiscard]] TileSize productTile(const Op& op, unsigned warps) const override {
        if (op.block_rows == largeTile.rows) {
            return largeTile;
        }
        if (op.block_rows == mediumTile.rows) {
            const unsigned units = this->warps() >> op.split_shift;
            const unsigned across = std::min(warpsAcross(op), units);
            return {units / across * mediumTile.rows, across * mediumTile.columns};
        }
        return tileOfBlocks(op, std::max(warps >> op.split_shift, 1U));
    }

    [[nodiscard]] bool isShallow(const Op& op) const override {
        return std::max(op.depth, op.columns) <= PANEL && (isOnBatchRows(op) || op.rows <= PANEL);
    }

    [[nodiscard]] double timeOfBlock() const override { return 0.015; }
    [[nodiscard]] unsigned groupsOnUnit() const override { return 1; }
    [[nodiscard]] unsigned warps() const { return groupSize() / WARP; }
};

class PortableTiling final : public GpuTiling {
public:
    PortableTiling(const Variant& variant, unsigned computeUnits)
        : GpuTiling(variant, computeUnits, 10'000) {}

private:
    void shapeProduct(Op& op) const override {
        TileSize block = blockFor(op);
        block.rows *= canBeTall(op, block) ? 2 : 1;
        op.block_rows = block.rows;
        op.block_columns = block.columns;
        op.split_shift = log2Floor(std::min(groupSize() * 16 / (block.rows * block.columns), op.depth / 4));
        const unsigned lines = block.rows + block.columns;
        const unsigned fits = std::min(Variant::portable().scratchFloats() / (lines + 2 * SCRATCH_SKEW),
                                       QUADS_IN_FLIGHT * 4 * groupSize() / lines);
        op.depth_chunk = std::min(fits / PANEL * PANEL, round_up(op.depth, PANEL));
    }

    /// Twice the sums for a work-item save a quarter of its loads, where that leaves groups enough.
    [[nodiscard]] bool canBeTall(const Op& op, TileSize block) const {
        const bool hasFixedRows =
            hasWindows(op) ? op.kind == OP_GRADIENT : isOnBatchRows(op) && joinsChain(op);
        return !hasFixedRows && block.rows == 64 && block.columns == 64 && op.depth > 64 &&
               tileCount(op, {2 * block.rows, block.columns}) >= plentyOfGroups * 3 / 2;
    }

    /// A work-item has 16 sums, so a block has at most 16 for each.
    [[nodiscard]] TileSize blockFor(const Op& op) const {
        const auto covering = [](unsigned size, unsigned most) {
            return std::clamp<unsigned>(std::bit_ceil(size), PANEL, most);
        };
        if (isOnBatchRows(op) && joinsChain(op)) {
            return {chainRows(op.rows), covering(op.columns, groupSize() * PANEL / chainRows(op.rows))};
        }
        if (hasWindows(op)) {
            // Whole quads of pixels, and one slice of a gradient.
            const unsigned columns = covering(op.columns, groupSize() / 4);
            const unsigned tall = groupSize() * 16 / columns;
            const bool isPlenty = op.kind != OP_GRADIENT && tileCount(op, {tall, columns}) >= plentyOfGroups;
            return {isPlenty ? tall : unsigned{QUAD_ROWS}, columns};
        }
        unsigned side = groupSize() >= 256 ? 64 : 32;
        while (side > PANEL && tileCount(op, {side, side}) < plentyOfGroups * 3 / 4) {
            side /= 2;
        }
        const unsigned columns = covering(op.columns, side);
        return {covering(op.rows, side * side / columns), columns};
    }

    [[nodiscard]] TileSize productTile(const Op& op, unsigned) const override {
        return {op.block_rows, op.block_columns};
    }

    [[nodiscard]] bool isShallow(const Op& op) const override {
        return op.depth <= 2 * PANEL && tileCount(op, {PANEL, PANEL}) <= 16;
    }

    [[nodiscard]] double timeOfBlock() const override { return 0.06; }
    [[nodiscard]] unsigned groupsOnUnit() const override { return 4; }
};

} // namespace

std::unique_ptr<Tiling> portableTiling(const Variant& variant, unsigned computeUnits) {
    return std::make_unique<PortableTiling>(variant, computeUnits);
}

std::unique_ptr<Tiling> tensorCoreTiling(const Variant& variant, unsigned computeUnits) {
    return std::make_unique<TensorCoreTiling>(variant, computeUnits);
}

} // namespace epochscope
