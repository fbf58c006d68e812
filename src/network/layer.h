#pragma once

#include "network/setting.h"

#include <string>
#include <vector>

namespace epochscope {

/// The last is no choice: only a radial layer has it.
enum class Activation : std::uint8_t {
    Sigmoid,
    Tanh,
    Relu,
    LeakyRelu,
    Gelu,
    Silu,
    Sine,
    Linear,
    Exponential
};
/// Whether it all but blocks negative sums. Such a layer starts with He's weights, and its neurons can die.
constexpr bool rectifies(Activation activation) {
    using enum Activation;
    return activation == Relu || activation == LeakyRelu || activation == Gelu || activation == Silu;
}

/// Whether a larger sum never gives less. Only then may a maximum be taken before it.
constexpr bool neverFalls(Activation activation) {
    using enum Activation;
    return activation != Gelu && activation != Silu && activation != Sine;
}

enum class LayerKind : std::uint8_t {
    Dense,
    Convolution,
    MaxPool,
    AveragePool,
    GlobalPool,
    Norm,
    Dropout,
    Residual,
    Radial
};

Choices choicesOf(Activation);
Choices choicesOf(LayerKind);

constexpr unsigned maxUnits = 1U << 20U;
constexpr unsigned maxWindowSide = 255;
/// The padding with which a convolution of stride 1 keeps the image's size.
constexpr int samePadding = -1;

/// What a person adds to a network. Members that its kind has no use for keep their defaults.
struct Layer {
    unsigned units = 0; ///< Neurons or filters.
    Activation activation = Activation::Relu;
    LayerKind kind = LayerKind::Dense;
    unsigned size = 1;
    unsigned stride = 1;
    int padding = samePadding;
    double rate = 0;

    /// A layer of this kind with the usual settings.
    static Layer usual(LayerKind kind);
    /// Those of every kind.
    static Settings<Layer> settings();

    /// Whether the setting with this key applies to the layer's kind.
    [[nodiscard]] bool has(std::string_view key) const;

    bool operator==(const Layer&) const = default;
};

/// That of the first layer which has one, or the default.
Activation firstActivation(const std::vector<Layer>& layers);
void setActivations(std::vector<Layer>& layers, Activation activation);

} // namespace epochscope
