#include "network/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace epochscope {
namespace {

bool isPool(const Layer& layer) {
    return layer.kind == LayerKind::MaxPool || layer.kind == LayerKind::AveragePool;
}

/// The zeros that pad a row of pixels, on both sides together.
unsigned paddingOf(const Layer& layer) {
    if (isPool(layer)) {
        return 0;
    }
    return layer.padding == samePadding ? layer.size - 1 : 2 * static_cast<unsigned>(layer.padding);
}

Shape windowedShape(const Layer& layer, Shape in) {
    const unsigned padding = paddingOf(layer);
    if (std::min(in.height, in.width) + padding < layer.size) {
        throw InputError(
            fmt::format("Its window of {0} × {0} is larger than the image of {1} × {2} that reaches "
                        "it. Make the window smaller, or shrink the image less before it.",
                        layer.size, in.height, in.width));
    }
    const auto side = [&](unsigned length) { return (length + padding - layer.size) / layer.stride + 1; };
    const Shape out{isPool(layer) ? in.channels : layer.units, side(in.height), side(in.width)};
    if (std::max(std::uint64_t{out.height} * out.width * out.channels,
                 std::uint64_t{layer.size} * layer.size * in.channels) > maxLayerValues) {
        throw InputError(fmt::format("It would make or see more than {} values for each sample. Use fewer "
                                     "filters, or shrink the image first.",
                                     maxLayerValues));
    }
    return out;
}

class Lowering {
public:
    explicit Lowering(Shape input) : m_shapes{input} {}

    void add(const Layer& layer, std::size_t index, bool followsProduct) {
        m_layer = index;
        const Shape in = m_shapes.back();
        const Shape out = outputShape(layer, in);
        switch (layer.kind) {
        case LayerKind::Dense:
        case LayerKind::Convolution:
            addProduct(layer, last());
            break;
        case LayerKind::MaxPool:
        case LayerKind::AveragePool:
            addNode(layer.kind == LayerKind::MaxPool ? NodeKind::MaxPool : NodeKind::AveragePool, last(), out)
                .window = {layer.size, layer.size, layer.stride};
            break;
        case LayerKind::GlobalPool:
            addNode(NodeKind::AveragePool, last(), out).window = {in.height, in.width};
            break;
        case LayerKind::Norm:
            followsProduct ? addNormInside(last()) : addNode(NodeKind::Norm, last(), out);
            break;
        case LayerKind::Dropout:
            addNode(NodeKind::Dropout, last(), out).rate = layer.rate;
            break;
        case LayerKind::Radial:
            addNode(NodeKind::Radial, last(), out).activation = Activation::Exponential;
            break;
        case LayerKind::Residual:
            addResidual(layer);
        }
    }

    std::vector<Node> finish() {
        for (std::size_t i = 1; i < m_nodes.size(); ++i) {
            m_nodes[i].firstWeight = m_nodes[i - 1].firstWeight + m_nodes[i - 1].weightCount();
        }
        return std::move(m_nodes);
    }

private:
    [[nodiscard]] std::size_t last() const { return m_nodes.size(); }

    Node& addNode(NodeKind kind, std::size_t input, Shape out) {
        m_nodes.push_back({kind, m_layer, input, m_shapes[input], out});
        m_shapes.push_back(out);
        return m_nodes.back();
    }

    void addProduct(const Layer& layer, std::size_t input) {
        const bool dense = layer.kind == LayerKind::Dense;
        Node& node = addNode(dense ? NodeKind::Dense : NodeKind::Convolution, input,
                             outputShape(layer, m_shapes[input]));
        node.activation = layer.activation;
        if (!dense) {
            node.window = {layer.size, layer.size, layer.stride, paddingOf(layer) / 2};
        }
    }

    /// Between a product and its activation. The norm's shift makes the product's bias useless.
    Node& addNormInside(std::size_t tensor) {
        Node& norm = addNode(NodeKind::Norm, tensor, m_shapes[tensor]);
        Node& product = m_nodes[tensor - 1];
        std::swap(norm.activation, product.activation);
        product.hasBias = false;
        return norm;
    }

    void addResidual(Layer layer) {
        const std::size_t input = last();
        layer.kind = m_shapes[input].isImage() ? LayerKind::Convolution : LayerKind::Dense;
        addProduct(layer, input);
        addNormInside(last());
        const unsigned stride = std::exchange(layer.stride, 1);
        addProduct(layer, last());
        const std::size_t sums = last();
        std::size_t shortcut = input;
        if (m_shapes[sums] != m_shapes[input]) {
            addProduct({layer.units, Activation::Linear, layer.kind, 1, stride}, input);
            m_nodes.back().hasBias = false;
            shortcut = last();
        }
        addNormInside(sums).addend = shortcut;
    }

    std::vector<Shape> m_shapes;
    std::vector<Node> m_nodes;
    std::size_t m_layer = 0;
};

} // namespace

Shape outputShape(const Layer& layer, Shape in) {
    if (layer.kind == LayerKind::Norm || layer.kind == LayerKind::Dropout) {
        return in;
    }
    if (layer.kind == LayerKind::Dense || layer.kind == LayerKind::Radial ||
        (layer.kind == LayerKind::Residual && !in.isImage())) {
        return {layer.units};
    }
    if (!in.isImage()) {
        throw InputError(fmt::format("{} needs an image, but a plain list of {} values reaches it. Use it on "
                                     "images, ahead of any dense layer or global pool.",
                                     describe(layer.kind).label, in.channels));
    }
    return layer.kind == LayerKind::GlobalPool ? Shape{in.channels} : windowedShape(layer, in);
}

std::vector<Node> nodesOf(const Network& network) {
    Lowering lowering(network.inputShape());
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
        const bool followsProduct = i > 0 && network.layers[i - 1].kind <= LayerKind::Convolution;
        aboutLayer(i, [&] { lowering.add(network.layers[i], i, followsProduct); });
    }
    return lowering.finish();
}

} // namespace epochscope
