#pragma once

#include "training/run.h"

namespace epochscope {

constexpr std::size_t maxConfusionClasses = 100;

struct Mistake {
    std::uint32_t row = 0;
    unsigned truth = 0;
    unsigned answer = 0;
    double sureness = 0; ///< The probability of the wrong answer.
};

/// The answer for each judged sample, and how often each class was taken for each.
struct Confusion {
    std::vector<Mistake> answers; ///< The right ones too.
    std::vector<std::uint32_t> counts;
};

Confusion confusionOn(const Run& run, const DeviceSamples& samples);

} // namespace epochscope
