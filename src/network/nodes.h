#pragma once

#include "network/input_error.h"
#include "network/network.h"

namespace epochscope {

enum class NodeKind : std::uint8_t { Dense, Convolution, MaxPool, AveragePool, Norm, Dropout, Radial };

/// A norm's weights. The running mean and variance, for inference, are not learnt but tracked.
enum NormRow : std::uint8_t { ScaleRow, ShiftRow, MeanRow, VarianceRow, NormRows };

/// What keeps a norm's divisor from zero, and how much of its running figures it keeps at each step.
constexpr double normEpsilon = 1e-5;
constexpr double normDecay = 0.9;

constexpr unsigned maxLayerValues = 1U << 24U;

/// One of the few operations that layers are made of. Tensor 0 is the input, and node i makes tensor i + 1.
struct Node {
    NodeKind kind = NodeKind::Dense;
    std::size_t layer = 0;
    std::size_t input = 0;
    Shape in;
    Shape out;
    Window window = {};
    Activation activation = Activation::Linear;
    bool hasBias = true;
    double rate = 0;
    std::optional<std::size_t> addend = {}; ///< A tensor that a norm adds before its activation.
    std::uint64_t firstWeight = 0;

    [[nodiscard]] bool seesAll() const { return kind == NodeKind::Dense || kind == NodeKind::Radial; }
    /// A radial node counts too: its weights are its centres, and its bias the logarithm of its width.
    [[nodiscard]] bool isProduct() const { return seesAll() || kind == NodeKind::Convolution; }
    /// The values that one neuron sees: a convolution's by tap, then channel.
    [[nodiscard]] unsigned fanIn() const { return seesAll() ? in.count() : window.taps() * in.channels; }
    /// Rows of a weight for each output channel. A product has one for each value it sees, then its biases.
    [[nodiscard]] unsigned weightRows() const {
        return isProduct() ? fanIn() + (hasBias ? 1 : 0) : (kind == NodeKind::Norm ? NormRows : 0);
    }
    /// Whether L1 and L2 pull on its weights. They spare every bias.
    [[nodiscard]] bool decays() const { return kind == NodeKind::Dense || kind == NodeKind::Convolution; }
    [[nodiscard]] std::uint64_t weightAt(std::uint64_t row, std::uint64_t unit = 0) const {
        return firstWeight + row * out.channels + unit;
    }
    [[nodiscard]] std::uint64_t weightCount() const { return std::uint64_t{weightRows()} * out.channels; }
};

/// Throws an InputError that says why, if the layer cannot take `in`.
Shape outputShape(const Layer& layer, Shape in);

/// Throws an InputError that names the layer, if one cannot take the shape that reaches it.
std::vector<Node> nodesOf(const Network& network);

/// Runs `work`, and blames a layer for any InputError.
auto aboutLayer(std::size_t index, const auto& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError("Layer " + std::to_string(index + 1) + ": " + error.what(), "layers");
    }
}

} // namespace epochscope
