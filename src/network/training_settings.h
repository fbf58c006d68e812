#pragma once

#include "network/network.h"
#include "network/setting.h"
#include "shared/augmentation.h"

namespace epochscope {

// The kernels rely on this order: from RmsProp on there is a second moment, from Adam on always a first.
enum class Optimizer : std::uint8_t { Sgd, Nesterov, RmsProp, Adam, AdamW };
enum class RateSchedule : std::uint8_t { Constant, Step, Cosine };
enum class Initialization : std::uint8_t { Automatic, Xavier, He, Uniform, Zero };
enum class Precision : std::uint8_t { Tf32, Fp32, Bf16 };
enum class Keep : std::uint8_t { Best, Last };
enum class ClassWeights : std::uint8_t { Equal, Balanced };
// The kernels take the bits of this one.
enum class Flip : std::uint8_t { None, Horizontal, Vertical, Both };

Choices choicesOf(Optimizer);
Choices choicesOf(RateSchedule);
Choices choicesOf(Initialization);
Choices choicesOf(Precision);
Choices choicesOf(Keep);
Choices choicesOf(ClassWeights);
Choices choicesOf(Flip);

struct TrainingSettings {
    double rate = 0.001;
    unsigned batch = 32;
    unsigned epochs = 10;
    Optimizer optimizer = Optimizer::Adam;
    double momentum = 0.9;
    RateSchedule schedule = RateSchedule::Constant;
    Loss loss = Loss::CrossEntropy;
    double l1 = 0;
    double l2 = 0;
    double clip = 0;
    Initialization initialization = Initialization::Automatic;
    unsigned seed = 1;
    Precision precision = Precision::Tf32;
    unsigned shift = 0;
    Flip flip = Flip::None;
    double rotation = 0;
    double erase = 0;
    Keep keep = Keep::Best;
    ClassWeights classWeights = ClassWeights::Equal;

    static Settings<TrainingSettings> settings();

    [[nodiscard]] counter::Augmentation augmentation() const;
    /// Whether images are changed at random in training.
    [[nodiscard]] bool augments() const {
        return shift > 0 || flip != Flip::None || rotation > 0 || erase > 0;
    }

    /// Whether a run can go on from these settings to `other`.
    [[nodiscard]] bool differsOnlyLive(const TrainingSettings& other) const;

    bool operator==(const TrainingSettings&) const = default;
};

inline double defaultRate(Optimizer optimizer) {
    return optimizer == Optimizer::Sgd || optimizer == Optimizer::Nesterov ? 0.02 : 0.002;
}

/// How fast RMSprop and Adam forget squared gradients, and what keeps their divisor from zero.
inline double secondMomentDecay(Optimizer optimizer) {
    return optimizer == Optimizer::RmsProp ? 0.99 : 0.999;
}
constexpr double optimizerEpsilon = 1e-8;

/// Whether a setting is one of augmentation's.
inline bool isForImages(std::string_view key) {
    return key == "shift" || key == "rotation" || key == "flip" || key == "erase";
}

} // namespace epochscope
