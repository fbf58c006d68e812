#include "network/typed_weights.h"

#include "network/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace epochscope {
namespace {

std::vector<Node> nodesWithWeights(const Network& network) {
    auto nodes = nodesOf(network);
    std::erase_if(nodes, [](const Node& node) { return node.weightRows() == 0; });
    return nodes;
}

/// 0.1 rather than 0.10000000149.
double withFewestDigits(float weight) {
    const std::string text = fmt::format("{}", weight);
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

} // namespace

std::optional<std::vector<float>> flattened(const TypedWeights& typed, const Network& network) {
    const auto nodes = nodesWithWeights(network);
    if (typed.size() != nodes.size()) {
        return std::nullopt;
    }
    std::vector<float> weights;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto fits = [&](const std::vector<double>& neuron) {
            return neuron.size() == nodes[i].weightRows();
        };
        if (typed[i].size() != nodes[i].out.channels || !std::ranges::all_of(typed[i], fits)) {
            return std::nullopt;
        }
        for (unsigned row = 0; row < nodes[i].weightRows(); ++row) {
            for (const auto& neuron : typed[i]) {
                weights.push_back(static_cast<float>(neuron[row]));
            }
        }
    }
    return weights;
}

TypedWeights typedFrom(const std::vector<float>& weights, const Network& network) {
    TypedWeights typed;
    for (const Node& node : nodesWithWeights(network)) {
        auto& neurons = typed.emplace_back(node.out.channels);
        for (std::uint64_t i = 0; i < node.weightCount(); ++i) {
            neurons[i % neurons.size()].push_back(withFewestDigits(weights.at(node.firstWeight + i)));
        }
    }
    return typed;
}

} // namespace epochscope
