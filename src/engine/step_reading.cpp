#include "engine/device_memory.h"
#include "engine/model.h"

#include <cmath>

namespace epochscope {
namespace {

std::vector<float> readRow(const DeviceMemory& memory, records::Matrix matrix, const Tensor& tensor,
                           unsigned row) {
    matrix.start += row * records::PANEL;
    std::vector<float> values(tensor.shape.count());
    memory.readMatrix({matrix, tensor.shape.count(), {}, tensor.spacing()}, values);
    return values;
}

/// From the four sums that norm.cl keeps. Its values are counted from the batch's first.
std::vector<NormReading> readNorm(const DeviceMemory& memory, std::size_t index, unsigned batchRows) {
    const Workspace& space = memory.layout().training;
    const Node& node = memory.layout().nodes[index];
    const std::size_t channels = node.out.channels;
    const auto pivots = readRow(memory, space.values[node.input], space.tensors[node.input], 0);
    std::vector<float> sums(4 * channels);
    memory.readMatrix({space.kept[index + 1].moments, node.out.channels}, sums);
    std::vector<NormReading> readings(channels);
    for (std::size_t i = 0; i < channels; ++i) {
        const auto meanOf = [&](std::size_t sum) {
            return double{sums[sum * channels + i]} / batchRows / node.in.pixels();
        };
        readings[i] = {pivots[i] + meanOf(1),
                       std::sqrt(std::max(meanOf(0) - meanOf(1) * meanOf(1), 0.0) + normEpsilon),
                       meanOf(3) * batchRows, meanOf(2) * batchRows};
    }
    return readings;
}

} // namespace

std::vector<TensorReading> Model::readStep(unsigned row, unsigned batchRows) const {
    const Workspace& space = m_memory->layout().training;
    std::vector<TensorReading> readings(space.kept.size());
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const Tensor& tensor = space.tensors[i];
        if (tensor.owner != i) {
            continue;
        }
        TensorReading& reading = readings[i];
        reading.values = readRow(*m_memory, space.values[i], tensor, row);
        if (i == 0) {
            continue;
        }
        reading.sums = readRow(*m_memory, space.kept[i].sums, tensor, row);
        reading.activations = readRow(*m_memory, space.kept[i].activations, tensor, row);
        reading.slopes = readRow(*m_memory, space.kept[i].slopes, tensor, row);
        reading.deltas =
            tensor.needsDeltas ? readRow(*m_memory, space.deltas[i], tensor, row) : std::vector<float>();
        for (float& delta : reading.deltas) {
            delta *= static_cast<float>(batchRows);
        }
        if (nodes()[i - 1].kind == NodeKind::Norm) {
            reading.channels = readNorm(*m_memory, i - 1, batchRows);
        }
    }
    return readings;
}

std::vector<float> Model::rowLosses(unsigned batchRows) const {
    std::vector<float> scores(2 * std::size_t{batchRows});
    m_memory->read(m_memory->layout().scores, scores);
    std::vector<float> losses(batchRows);
    for (std::size_t row = 0; row < batchRows; ++row) {
        losses[row] = scores[2 * row];
    }
    return losses;
}

} // namespace epochscope
