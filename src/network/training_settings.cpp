#include "network/training_settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace epochscope {

Choices choicesOf(Optimizer) {
    static constexpr std::array<Choice, 5> choices{{
        {"sgd", "SGD", "Steps straight down the gradient, with momentum if it is above 0."},
        {"nesterov", "Nesterov", "SGD whose momentum looks one step ahead, so it overshoots less."},
        {"rmsprop", "RMSprop", "Divides each weight's step by the recent size of its gradient."},
        {"adam", "Adam", "RMSprop with momentum. Works on most problems without tuning."},
        {"adamw", "AdamW", "Adam in which L2 shrinks the weights directly, not through the gradient."},
    }};
    return choices;
}

Choices choicesOf(RateSchedule) {
    static constexpr std::array<Choice, 3> choices{{
        {"constant", "Constant", "The same rate throughout."},
        {"step", "Step", "A tenth of the rate after half of the run, and a hundredth after three quarters."},
        {"cosine", "Cosine", "Warms up over the first 5% of the run, then glides down to zero."},
    }};
    return choices;
}

Choices choicesOf(Initialization) {
    static constexpr std::array<Choice, 5> choices{{
        {"auto", "Automatic", "He for ReLU and its relatives, Xavier for the rest."},
        {"xavier", "Xavier", "Keeps signals the same size in both directions. Suits tanh and sigmoid."},
        {"he", "He", "Makes up for the half of the signal that ReLU blocks."},
        {"uniform", "Uniform", "Between −0.5 and 0.5, whatever the layer's size."},
        {"zero", "Zero", "All zero. Hidden neurons stay identical: try it to see why chance is needed."},
    }};
    return choices;
}

Choices choicesOf(Precision) {
    static constexpr std::array<Choice, 3> choices{{
        {"tf32", "tf32", "Multiplies with 10-bit fractions on tensor cores. Devices without them use fp32."},
        {"fp32", "fp32", "Full single precision on every device."},
        {"bf16", "bf16", "Multiplies with 7-bit fractions on tensor cores. Devices without them use fp32."},
    }};
    return choices;
}

Choices choicesOf(Keep) {
    static constexpr std::array<Choice, 2> choices{{
        {"best", "Best", "At the end, goes back to the weights that did best on the validation samples."},
        {"last", "Last", "Ends with the weights of the last step."},
    }};
    return choices;
}

Choices choicesOf(ClassWeights) {
    static constexpr std::array<Choice, 2> choices{{
        {"equal", "By sample", "Every sample counts the same, which gives the highest accuracy."},
        {"balanced", "Balanced",
         "Every class counts the same however rare it is, so rare ones are found more often."},
    }};
    return choices;
}

Choices choicesOf(Flip) {
    static constexpr std::array<Choice, 4> choices{{
        {"none", "None", "Right for letters and digits: a mirrored b is a d."},
        {"horizontal", "Left–right", "Mirrors half of the images. Suits most photos."},
        {"vertical", "Up–down", "Turns half of the images upside down."},
        {"both", "Both", "For pictures without an up or a left, as from a microscope or a satellite."},
    }};
    return choices;
}

Settings<TrainingSettings> TrainingSettings::settings() {
    using T = TrainingSettings;
    constexpr bool live = true;
    static const std::array all{
        settingFor<T, &T::rate>(
            {"rate", "Rate",
             "How far each step moves the weights. Too low crawls; too high jumps about or diverges.", 0, 1e6,
             live}),
        settingFor<T, &T::batch>({"batch", "Batch",
                                  "Samples averaged for each step. Small batches are noisy, large ones take "
                                  "fewer steps. Capped at the training set.",
                                  1, 1e9}),
        settingFor<T, &T::epochs>(
            {"epochs", "Epochs", "Passes through the whole training set.", 1, 1e9, live}),
        settingFor<T, &T::optimizer>({"optimizer", "Optimiser", "The rule that turns gradients into steps."}),
        settingFor<T, &T::momentum>(
            {"momentum", "Momentum",
             "The share of the last step's direction that is kept. For Adam this is β₁; RMSprop has none.", 0,
             0.9999, live}),
        settingFor<T, &T::schedule>(
            {"schedule", "Schedule", "How the rate changes during the run.", 0, 0, live}),
        settingFor<T, &T::loss>(
            {"loss", "Loss", "How the error of an answer is measured. Training makes this number small."}),
        settingFor<T, &T::l1>({"l1", "L1",
                               "Pulls weights to exactly zero, which prunes the network. Biases are spared.",
                               0, 1e3, live}),
        settingFor<T, &T::l2>(
            {"l2", "L2",
             "Pulls large weights down, which smooths the model and curbs overfitting. Biases are spared.", 0,
             1e3, live}),
        settingFor<T, &T::clip>(
            {"clip", "Clip",
             "The greatest length of the whole gradient; a longer one is scaled down. 0 turns clipping off.",
             0, 1e9}),
        settingFor<T, &T::initialization>(
            {"init", "Start", "How the first weights are drawn. Biases start at zero."}),
        settingFor<T, &T::seed>({"seed", "Seed",
                                 "Decides the first weights and the order of samples. The same seed on the "
                                 "same device repeats a run exactly.",
                                 0, 4294967295.0}),
        settingFor<T, &T::precision>(
            {"precision", "Precision",
             "The precision of products in training. Weights, sums and predictions are always fp32."}),
        settingFor<T, &T::shift>({"shift", "Shift",
                                  "Moves each training image by up to this many pixels each way.", 0, 1000,
                                  live}),
        settingFor<T, &T::flip>(
            {"flip", "Flip",
             "Mirrors training images at random. Only for things that mean the same in a mirror.", 0, 0,
             live}),
        settingFor<T, &T::rotation>(
            {"rotation", "Rotation", "Turns each training image by up to this many degrees.", 0, 45, live}),
        settingFor<T, &T::erase>({"erase", "Erase",
                                  "The share of training images in which a random rectangle is blanked out.",
                                  0, 1, live}),
        settingFor<T, &T::keep>({"keep", "Keep", "Which weights a finished run has.", 0, 0, live}),
        settingFor<T, &T::classWeights>(
            {"class-weights", "Class weights", "How much each class counts in the gradient."}),
    };
    return all;
}

counter::Augmentation TrainingSettings::augmentation() const {
    const auto inUnits = [](double value) {
        return static_cast<unsigned>(std::lround(value * int{counter::WHOLE}));
    };
    return {shift, static_cast<unsigned>(flip), inUnits(rotation * std::numbers::pi / 180), inUnits(erase)};
}

bool TrainingSettings::differsOnlyLive(const TrainingSettings& other) const {
    return std::ranges::all_of(settings(), [&](const auto& setting) {
        return setting.live || setting.get(*this) == setting.get(other);
    });
}

} // namespace epochscope
