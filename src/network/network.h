#pragma once

#include "network/layer.h"
#include "network/shape.h"

#include <cstdint>
#include <vector>

namespace epochscope {

enum class Loss : std::uint8_t { CrossEntropy, BinaryCrossEntropy, Mse, Huber, Perceptron };

Choices choicesOf(Loss);

/// These take the output layer's plain sums, and need classes.
inline bool takesLogits(Loss loss) {
    return loss != Loss::Mse && loss != Loss::Huber;
}

constexpr unsigned maxHiddenLayers = 1000;

/// Its weights are one array, in the order of its nodes.
struct Network {
    unsigned inputs = 0;
    std::vector<Layer> layers; ///< The hidden layers, then the output layer, which is dense.
    Loss loss = Loss::CrossEntropy;
    bool classifies = true; ///< Whether a target is a class number rather than a value for each output.
    unsigned height = 0;    ///< Of an input image. 0 if the inputs are a plain list.
    unsigned width = 0;
    bool replicates = false; ///< Whether its targets are its inputs.

    [[nodiscard]] Shape inputShape() const {
        return {height == 0 ? inputs : inputs / height / width, height, width};
    }
    [[nodiscard]] unsigned outputs() const { return layers.back().units; }

    /// These two throw an InputError if a layer cannot take the shape that reaches it.
    [[nodiscard]] std::uint64_t weightCount() const;
    /// For one sample's way forward.
    [[nodiscard]] std::uint64_t multiplyAdds() const;

    bool operator==(const Network&) const = default;
};

/// Throws an InputError that names the layer or setting at fault.
void validate(const Network& network);
void validateLoss(const Network& network);
/// Checks all that does not depend on the data.
void validateHidden(const std::vector<Layer>& layers);

} // namespace epochscope
