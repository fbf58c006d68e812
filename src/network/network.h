#pragma once

#include "network/choice.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace epochscope {

enum class Activation : std::uint8_t { Sigmoid, Tanh, Relu, LeakyRelu, Gelu, Sine, Linear };
enum class Loss : std::uint8_t { CrossEntropy, BinaryCrossEntropy, Mse, Huber };

Choices choicesOf(Activation);
Choices choicesOf(Loss);

/// Cross-entropies take the output layer's plain sums, and need classes.
inline bool takesLogits(Loss loss) {
    return loss == Loss::CrossEntropy || loss == Loss::BinaryCrossEntropy;
}

constexpr unsigned maxUnits = 1U << 20U;
constexpr unsigned maxHiddenLayers = 1000;

/// A dense layer with biases.
struct Layer {
    unsigned units = 0;
    Activation activation = Activation::Relu;

    bool operator==(const Layer&) const = default;
};

/// Its weights are one array: for each layer a row for each input, then a row of biases.
struct Network {
    unsigned inputs = 0;
    std::vector<Layer> layers; ///< The hidden layers, then the output layer.
    Loss loss = Loss::CrossEntropy;
    bool classifies = true; ///< Whether a target is a class number rather than a value for each output.

    [[nodiscard]] unsigned outputs() const { return layers.back().units; }
    [[nodiscard]] unsigned inputsOf(std::size_t layer) const {
        return layer == 0 ? inputs : layers[layer - 1].units;
    }
    [[nodiscard]] std::uint64_t weightsOf(std::size_t layer) const {
        return (std::uint64_t{inputsOf(layer)} + 1) * layers[layer].units;
    }
    [[nodiscard]] std::uint64_t firstWeightOf(std::size_t layer) const;
    [[nodiscard]] std::uint64_t weightCount() const { return firstWeightOf(layers.size()); }

    bool operator==(const Network&) const = default;
};

/// Throws an InputError that names the layer or setting at fault.
void validate(const Network& network);
void validateHidden(const std::vector<Layer>& layers);

/// Reads sizes as people type them: "256,128", "256 128" or "none".
std::vector<Layer> parseLayers(std::string_view text, Activation activation);
std::string layersText(const std::vector<Layer>& hidden);

} // namespace epochscope
