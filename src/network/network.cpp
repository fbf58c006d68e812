#include "network/network.h"

#include "network/input_error.h"
#include "network/nodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace epochscope {

Choices choicesOf(Loss) {
    static constexpr std::array<Choice, 5> choices{{
        {"cross-entropy", "Cross-entropy",
         "Softmax turns the outputs into probabilities that add up to 1. For classes."},
        {"binary-cross-entropy", "Binary cross-entropy",
         "Each output answers yes or no on its own. Two classes need only one output."},
        {"mse", "Squared error", "The mean squared difference between outputs and targets."},
        {"huber", "Huber", "Squared for errors up to 1 and linear beyond, so outliers pull less."},
        {"perceptron", "Perceptron",
         "One output answers yes or no, and learns only from mistakes. With plain SGD and a batch of 1, this "
         "is the perceptron's own rule."},
    }};
    return choices;
}

std::uint64_t Network::weightCount() const {
    const Node last = nodesOf(*this).back();
    return last.firstWeight + last.weightCount();
}

std::uint64_t Network::multiplyAdds() const {
    std::uint64_t count = 0;
    for (const Node& node : nodesOf(*this)) {
        count += node.weightCount() * node.out.pixels();
    }
    return count;
}

void validateHidden(const std::vector<Layer>& layers) {
    if (layers.size() > maxHiddenLayers) {
        throw InputError(fmt::format("A network can have at most {} hidden layers.", maxHiddenLayers),
                         "layers");
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (layers[i].units == 0 && layers[i].has("units")) {
            throw InputError(
                fmt::format("Layer {} has no neurons. Give it at least one, or remove it.", i + 1), "layers");
        }
        if (layers[i].units > maxUnits) {
            throw InputError(
                fmt::format("Layer {} is too large: a layer can have at most {} neurons.", i + 1, maxUnits),
                "layers");
        }
        aboutLayer(i, [&] {
            for (const auto& setting : Layer::settings()) {
                if (layers[i].has(setting.key)) {
                    setting.check(setting.get(layers[i]));
                }
            }
        });
    }
}

void validate(const Network& network) {
    if (network.layers.empty() || network.inputs == 0 || network.outputs() == 0) {
        throw InputError("A network needs at least one input and one output.");
    }
    if (std::max(network.inputs, network.outputs()) > maxUnits) {
        throw InputError(fmt::format("A network can have at most {} inputs and as many outputs.", maxUnits));
    }
    validateHidden({network.layers.begin(), network.layers.end() - 1});
    nodesOf(network);
    validateLoss(network);
}

void validateLoss(const Network& network) {
    if (network.loss == Loss::Perceptron && !(network.classifies && network.outputs() == 1 &&
                                              network.layers.back().activation == Activation::Linear)) {
        throw InputError(
            "A perceptron tells two classes apart, with one linear output. Use another loss here.", "loss");
    }
    if (takesLogits(network.loss) && !network.classifies) {
        throw InputError(
            "Cross-entropy needs classes, and this target is a number. Use the loss mse or huber.", "loss");
    }
    if (takesLogits(network.loss) && network.layers.back().activation != Activation::Linear) {
        throw InputError(
            "Cross-entropy brings its own output activation. Leave the output linear, or use the loss mse.",
            "loss");
    }
}

} // namespace epochscope
