#include "network/layer.h"

#include <algorithm>
#include <array>

namespace epochscope {

Choices choicesOf(Activation) {
    static constexpr std::array<Choice, 8> choices{{
        {"sigmoid", "Sigmoid",
         "Squeezes any sum to between 0 and 1. The classic, but slow in deep networks."},
        {"tanh", "Tanh", "Squeezes any sum to between −1 and 1. Gives smooth boundaries."},
        {"relu", "ReLU", "Passes positive sums and blocks negative ones. Fast, and the usual choice."},
        {"leaky-relu", "Leaky ReLU", "Like ReLU, but lets 1% of a negative sum through, so no neuron dies."},
        {"gelu", "GELU", "A smooth ReLU, used in large language models."},
        {"silu", "SiLU", "The sum times its sigmoid: another smooth ReLU, also called swish."},
        {"sine", "Sine", "A wave. Good at repeating patterns and fine detail."},
        {"linear", "Linear", "Leaves the sum as it is. Linear layers alone can only draw straight lines."},
    }};
    return choices;
}

Choices choicesOf(LayerKind) {
    static constexpr std::array<Choice, 9> choices{{
        {"dense", "Dense",
         "Every neuron sees every input. Deeper networks build complex shapes from simple ones."},
        {"conv", "Convolution",
         "Slides small filters over an image, so a pattern is found wherever it lies."},
        {"pool", "Max pool", "Shrinks an image by keeping the largest value in each window."},
        {"avgpool", "Average pool", "Shrinks an image by averaging each window."},
        {"globalpool", "Global pool",
         "Averages each channel over the whole image, leaving one number for each."},
        {"norm", "Batch norm",
         "Rescales each channel to the batch's mean and spread, which steadies training. "
         "Straight after a dense or convolution layer it acts before the activation."},
        {"dropout", "Dropout",
         "Silences a random share of the values in each training step, against overfitting."},
        {"res", "Residual",
         "Two normalised layers whose input is added to their output, so that gradients "
         "reach the start of a deep network. Convolutions on an image, otherwise dense."},
        {"rbf", "Radial",
         "Radial basis functions: each neuron is a bump with a centre and a width, and answers only near its "
         "centre."},
    }};
    return choices;
}

Layer Layer::usual(LayerKind kind) {
    switch (kind) {
    case LayerKind::Dense:
        return {.units = 64};
    case LayerKind::Convolution:
    case LayerKind::Residual:
        return {.units = 16, .kind = kind, .size = 3};
    case LayerKind::MaxPool:
    case LayerKind::AveragePool:
        return {.kind = kind, .size = 2, .stride = 2};
    case LayerKind::Radial:
        return {.units = 8, .kind = kind};
    case LayerKind::Dropout:
        return {.kind = kind, .rate = 0.25};
    default:
        return {.kind = kind};
    }
}

Settings<Layer> Layer::settings() {
    static const std::array all{
        settingFor<Layer, &Layer::units>(
            {"units", "Units", "Neurons, or filters that each make one channel.", 1, maxUnits}),
        settingFor<Layer, &Layer::size>(
            {"size", "Window", "The side of the square of pixels that is seen at once.", 1, maxWindowSide}),
        settingFor<Layer, &Layer::stride>(
            {"stride", "Stride", "The pixels from one window to the next. 2 halves the image's sides.", 1,
             maxWindowSide}),
        settingFor<Layer, &Layer::padding>(
            {"padding", "Padding",
             "The rows of zeros around the image. By default, as many as keep its size.", samePadding,
             maxWindowSide}),
        settingFor<Layer, &Layer::rate>(
            {"rate", "Share", "The share of the values that is silenced.", 0, 0.99}),
        settingFor<Layer, &Layer::activation>(
            {"activation", "Activation", "What each neuron makes of its sum."}),
    };
    return all;
}

bool Layer::has(std::string_view key) const {
    using enum LayerKind;
    if (key == "units" || key == "activation") {
        return kind == Dense || kind == Convolution || kind == Residual || (kind == Radial && key == "units");
    }
    if (key == "size" || key == "stride") {
        return kind == Convolution || kind == Residual || kind == MaxPool || kind == AveragePool;
    }
    return (key == "padding" && kind == Convolution) || (key == "rate" && kind == Dropout);
}

Activation firstActivation(const std::vector<Layer>& layers) {
    const auto first =
        std::ranges::find_if(layers, [](const Layer& layer) { return layer.has("activation"); });
    return first == layers.end() ? Layer{}.activation : first->activation;
}

void setActivations(std::vector<Layer>& layers, Activation activation) {
    for (Layer& layer : layers) {
        layer.activation = layer.has("activation") ? activation : layer.activation;
    }
}

} // namespace epochscope
