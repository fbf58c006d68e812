#include "engine/memory_layout.h"

#include <algorithm>
#include <bit>

namespace epochscope {
namespace {

using namespace records;

constexpr unsigned maxPassRows = 4096;
constexpr unsigned maxBurstPasses = 8192;
constexpr unsigned maxBurstRows = 1U << 18U;

/// The most rows whose activations fit in `budget` bytes.
unsigned rowsWithin(const Network& network, std::uint64_t budget) {
    std::uint64_t floatsPerRow = round_up(network.inputs + 1, PANEL);
    for (const Layer& layer : network.layers) {
        floatsPerRow += round_up(layer.units + 1, PANEL);
    }
    const std::uint64_t rows = std::bit_floor(budget / sizeof(float) / floatsPerRow);
    return static_cast<unsigned>(std::clamp<std::uint64_t>(rows, PANEL, maxPassRows));
}

} // namespace

MemoryLayout::MemoryLayout(const Network& network, const TrainingSettings& settings) {
    reserve((sizeof(Burst) + maxBurstPasses * sizeof(Pass)) / sizeof(float));
    // What a step touches comes first, within reach of the offsets that fit in an instruction.
    training = reserveWorkspace(network, std::min(settings.batch, rowsWithin(network, 128ULL << 20U)), true);
    storesGradient = settings.clip > 0 || training.rows < settings.batch;

    const std::uint64_t firstWeight = floats;
    for (std::size_t layer = 0; layer < network.layers.size(); ++layer) {
        weights.push_back(reserveMatrix(network.inputsOf(layer) + 1, network.layers[layer].units));
    }
    const std::uint64_t stride = floats - firstWeight;
    stateStride = static_cast<unsigned>(stride);
    reserve(stride * (storesGradient ? STATE_GRADIENT : STATE_SECOND_MOMENT));

    if (settings.clip > 0) {
        normLevels.push_back({weights.front().start + STATE_GRADIENT * stateStride, stateStride});
        while (normLevels.back().count > 1) {
            const unsigned count = divide_up(normLevels.back().count, SUM_CHUNK);
            normLevels.push_back({reserve(count), count});
        }
    }

    inference = reserveWorkspace(network, rowsWithin(network, 32ULL << 20U), false);
    picks = reserve(maxBurstRows);
    scores = reserve(2ULL * maxBurstRows);
    arrivals = reserve(1);
    totals = reserve(2ULL * (maxBurstPasses + maxBurstRows / SCORE_CHUNK));
    const std::uint64_t maxOps = 4 * network.layers.size() + 16;
    trainingOps = reserve(maxOps * sizeof(Op) / sizeof(float));
    inferenceOps = reserve(maxOps * sizeof(Op) / sizeof(float));
}

unsigned MemoryLayout::reserve(std::uint64_t count) {
    constexpr std::uint64_t alignment = 32; // a GPU's cache line
    const auto start = static_cast<unsigned>(floats);
    floats += (count + alignment - 1) / alignment * alignment;
    return start;
}

Matrix MemoryLayout::reserveMatrix(unsigned rows, unsigned columns, bool doubled) {
    // An odd number of 16 × 16 blocks in a panel keeps neighbouring panels out of the same cache sets.
    const unsigned stride = (divide_up(rows, PANEL) | 1U) * PANEL * PANEL;
    const std::uint64_t size = std::uint64_t{divide_up(columns, PANEL)} * stride;
    return {reserve(doubled ? 2 * size : size), stride, doubled ? static_cast<unsigned>(size) : 0};
}

Workspace MemoryLayout::reserveWorkspace(const Network& network, unsigned rows, bool trains) {
    Workspace space;
    space.rows = rows;
    space.maxPasses = std::min(maxBurstPasses, maxBurstRows / rows);
    space.targets = reserveMatrix(rows, network.classifies ? 1 : network.outputs(), trains);
    space.values.push_back(reserveMatrix(rows, network.inputs + 1, trains));
    for (const Layer& layer : network.layers) {
        space.values.push_back(reserveMatrix(rows, layer.units + 1));
        const bool needed = trains || &layer == &network.layers.back();
        space.deltas.push_back(needed ? reserveMatrix(rows, layer.units) : Matrix{});
    }
    return space;
}

} // namespace epochscope
