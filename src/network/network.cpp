#include "network/network.h"

#include "network/input_error.h"
#include "network/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace epochscope {

Choices choicesOf(Activation) {
    static constexpr std::array<Choice, 7> choices{{
        {"sigmoid", "Sigmoid",
         "Squeezes any sum to between 0 and 1. The classic, but slow in deep networks."},
        {"tanh", "Tanh", "Squeezes any sum to between −1 and 1. Gives smooth boundaries."},
        {"relu", "ReLU", "Passes positive sums and blocks negative ones. Fast, and the usual choice."},
        {"leaky-relu", "Leaky ReLU", "Like ReLU, but lets 1% of a negative sum through, so no neuron dies."},
        {"gelu", "GELU", "A smooth ReLU, used in large language models."},
        {"sine", "Sine", "A wave. Good at repeating patterns and fine detail."},
        {"linear", "Linear", "Leaves the sum as it is. Linear layers alone can only draw straight lines."},
    }};
    return choices;
}

Choices choicesOf(Loss) {
    static constexpr std::array<Choice, 4> choices{{
        {"cross-entropy", "Cross-entropy",
         "Softmax turns the outputs into probabilities that add up to 1. For classes."},
        {"binary-cross-entropy", "Binary cross-entropy",
         "Each output answers yes or no on its own. Two classes need only one output."},
        {"mse", "Squared error", "The mean squared difference between outputs and targets."},
        {"huber", "Huber", "Squared for errors up to 1 and linear beyond, so outliers pull less."},
    }};
    return choices;
}

std::uint64_t Network::firstWeightOf(std::size_t layer) const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < layer; ++i) {
        count += weightsOf(i);
    }
    return count;
}

void validateHidden(const std::vector<Layer>& layers) {
    if (layers.size() > maxHiddenLayers) {
        throw InputError(fmt::format("A network can have at most {} hidden layers.", maxHiddenLayers),
                         "layers");
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (layers[i].units == 0) {
            throw InputError(
                fmt::format("Layer {} has no neurons. Give it at least one, or remove it.", i + 1), "layers");
        }
        if (layers[i].units > maxUnits) {
            throw InputError(
                fmt::format("Layer {} is too large: a layer can have at most {} neurons.", i + 1, maxUnits),
                "layers");
        }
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

std::vector<Layer> parseLayers(std::string_view text, Activation activation) {
    std::vector<Layer> layers;
    if (lowerCase(trimmed(text)) == "none") {
        return layers;
    }
    constexpr std::string_view separators = ",; \t";
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const auto end = std::min(text.find_first_of(separators, start), text.size());
        const auto word = text.substr(start, end - start);
        const auto units = parseWhole(word);
        // "1,024" must not pass for layers of 1 and 24.
        if (!units || (*units > 0 && word.starts_with('0'))) {
            throw InputError(quoted(word) +
                                 " is not a layer size. List whole numbers, such as 256,128, or type none.",
                             "layers");
        }
        layers.push_back({static_cast<unsigned>(std::min<std::uint64_t>(*units, maxUnits + 1)), activation});
        start = text.find_first_not_of(separators, end);
    }
    validateHidden(layers);
    return layers;
}

std::string layersText(const std::vector<Layer>& hidden) {
    std::string text;
    for (const Layer& layer : hidden) {
        text += fmt::format("{}{}", text.empty() ? "" : ",", layer.units);
    }
    return text.empty() ? "none" : text;
}

} // namespace epochscope
