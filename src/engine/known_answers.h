#pragma once

#include "engine/schedule.h"
#include "network/training_settings.h"
#include "samples/samples.h"

#include <array>

namespace epochscope {

struct Kernels;

/// The sum of the batches' losses, the length of the weights' change, and its part along a fixed direction.
using Fingerprint = std::array<double, 3>;

/// A few steps on random samples, with the result that the double-precision reference gives.
struct KnownAnswer {
    Network network;
    TrainingSettings settings;
    Schedule schedule;
    std::uint32_t rows;
    unsigned steps;
    Fingerprint expected;
};

const std::vector<KnownAnswer>& knownAnswers();

Fingerprint fingerprint(double lossSum, const std::vector<float>& before, const std::vector<float>& after);

/// Some drivers compute wrong results without a word. Throws a DeviceError if this one does.
void checkKnownAnswers(const Kernels& kernels);

} // namespace epochscope
