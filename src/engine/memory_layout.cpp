#include "engine/memory_layout.h"

#include "engine/way_back.h"
#include "engine/way_forward.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace epochscope {
namespace {

using namespace records;

constexpr unsigned maxPassRows = 4096;
constexpr unsigned maxNormRows = 1U << 16U;
constexpr unsigned maxBurstPasses = 8192;
constexpr unsigned maxBurstRows = 1U << 18U;

/// The most rows whose values fit in so many megabytes.
unsigned rowsWithin(const std::vector<Tensor>& tensors, std::uint64_t megabytes) {
    std::uint64_t floatsPerRow = 0;
    for (const Tensor& tensor : tensors) {
        floatsPerRow += tensor.isFolded ? 0 : round_up(tensor.columns() + 1, PANEL);
    }
    const std::uint64_t rows = std::bit_floor((megabytes << 20U) / sizeof(float) / floatsPerRow);
    return static_cast<unsigned>(std::clamp<std::uint64_t>(rows, PANEL, maxPassRows));
}

unsigned trainingRows(const std::vector<Node>& nodes, const std::vector<Tensor>& tensors, unsigned batch) {
    unsigned rows = std::min(batch, rowsWithin(tensors, 128));
    for (const Node& node : nodes) {
        if (node.kind != NodeKind::Norm) {
            continue;
        }
        if (batch > maxNormRows || (batch == 1 && node.in.pixels() == 1)) {
            throw InputError(fmt::format("Layer {} normalises over the batch, so it needs a batch of 2 to {} "
                                         "samples. Change the batch, or remove the layer.",
                                         node.layer + 1, maxNormRows),
                             "batch");
        }
        rows = batch;
    }
    return rows;
}

/// Drops the ops that change the weights at `start`, and those that only serve them.
void dropOpsInto(PassOps& ops, unsigned start) {
    const auto into = [](unsigned place) { return [place](const Op& op) { return op.out.start == place; }; };
    if (const auto merge = std::ranges::find_if(ops.merges, into(start)); merge != ops.merges.end()) {
        std::erase_if(ops.gradients, into(merge->a.start));
    }
    for (Ops* list : {&ops.gradients, &ops.merges, &ops.updates}) {
        std::erase_if(*list, into(start));
    }
}

} // namespace

MemoryLayout::MemoryLayout(const Network& network, const TrainingSettings& settings, const Variant& variant,
                           Use use)
    : nodes(nodesOf(network)) {
    const auto fill = [&](Workspace& space, std::vector<Tensor> tensors, unsigned rows, bool trains) {
        space.tensors = std::move(tensors);
        space.rows = rows;
        space.maxPasses = std::min(maxBurstPasses, maxBurstRows / rows);
        const Site site{network, variant, *this, arena, space, trains};
        const Ops forward = addWayForward(site);
        // Beyond this, no buffer can hold it and even the counts of rows overflow.
        if (trains && arena.floats() <= UINT32_MAX) {
            addWayBack(site, forward, settings.optimizer);
        }
        std::size_t ops = space.ops.gathers.size(); // A plan may gather once more, to open a burst.
        for (const Ops* list : space.ops.lists()) {
            ops += list->size();
        }
        space.opsStart = arena.reserve(ops * sizeof(Op) / sizeof(float));
    };
    const bool isRead = use == Use::Reading;
    const auto tensors = tensorsOf(nodes, variant, !isRead);
    const unsigned rows = isRead ? settings.batch : trainingRows(nodes, tensors, settings.batch);
    storesGradient = isRead || settings.clip > 0 || rows < settings.batch;
    training.kept.resize(isRead ? tensors.size() : 0);

    // What a step touches comes first, within reach of the offsets that fit in an instruction.
    arena.reserve((sizeof(Burst) + maxBurstPasses * sizeof(Pass)) / sizeof(float));
    reserveWeights(tensors, variant, settings.clip > 0);
    if (network.classifies && settings.classWeights != ClassWeights::Equal) {
        classWeights = arena.reserve(network.outputs() + 1);
    }
    fill(training, tensors, rows, true);
    const bool hasImages = tensors[1].shape.isImage();
    fill(inference, tensors, rowsWithin(tensors, isRead ? 0 : (hasImages ? 128 : 32)), false);
    if (hasImages && !isRead) {
        fill(inspection.emplace(), tensorsOf(nodes, variant, false), PANEL, false);
    }
    picks = arena.reserve(maxBurstRows);
    scores = arena.reserve(2ULL * maxBurstRows);
    arrivals = arena.reserve(2 * PANEL);
    totals = arena.reserve(2ULL * (maxBurstPasses + maxBurstRows / SCORE_CHUNK));
}

void MemoryLayout::reserveWeights(const std::vector<Tensor>& tensors, const Variant& variant, bool clips) {
    const std::uint64_t start = arena.floats();
    for (const Node& node : nodes) {
        WeightBlock& block = weights.emplace_back();
        const Tensor& in = tensors[node.input];
        if (node.seesAll()) {
            block.spacing = in.spacing();
        } else if (node.kind == NodeKind::Convolution) {
            block.spacing = {in.shape.channels, round_up(in.shape.channels, runOf(in, variant))};
        }
        block.rows =
            node.isProduct() ? block.spacing.place(node.fanIn()) + (node.hasBias ? 1 : 0) : node.weightRows();
        if (block.rows > 0) {
            block.matrix = arena.reserveMatrix(block.rows, node.out.channels);
        }
    }
    const std::uint64_t stride = arena.floats() - start;
    stateStart = static_cast<unsigned>(start);
    stateStride = static_cast<unsigned>(stride);
    arena.reserve(stride * (storesGradient ? STATE_GRADIENT : STATE_SECOND_MOMENT));

    if (clips) {
        normLevels.push_back({stateStart + STATE_GRADIENT * stateStride, stateStride});
        while (normLevels.back().count > 1) {
            const unsigned count = divide_up(normLevels.back().count, SUM_CHUNK);
            normLevels.push_back({arena.reserve(count), count});
        }
    }
}

PassOps MemoryLayout::trainingOps(const TrainingSettings& settings,
                                  const std::set<std::size_t>& frozenLayers) const {
    PassOps ops = training.ops;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (frozenLayers.contains(nodes[i].layer) && nodes[i].weightRows() > 0) {
            dropOpsInto(ops, weights[i].matrix.start);
        }
    }
    const unsigned flags = liveFlags(settings);
    for (Ops* list : {&ops.gradients, &ops.merges, &ops.updates}) {
        for (Op& op : *list) {
            op.flags |= flags & (FLAG_MOMENTUM | FLAG_DECAYS);
        }
    }
    ops.gathers.front().flags |= nodes.front().in.isImage() ? flags & FLAG_BY_PIXEL : 0;
    return ops;
}

unsigned liveFlags(const TrainingSettings& settings) {
    const bool momentum = settings.optimizer >= Optimizer::Adam ||
                          (settings.optimizer != Optimizer::RmsProp && settings.momentum > 0);
    return flagIf(momentum, FLAG_MOMENTUM) | flagIf(settings.l1 > 0 || settings.l2 > 0, FLAG_DECAYS) |
           flagIf(settings.augments(), FLAG_BY_PIXEL);
}

} // namespace epochscope
