#pragma once

#include "training/probe.h"

#include <array>

namespace epochscope {

/// No look into a run fetches more floats than this for one layer, or spends more multiply-adds than that.
constexpr std::uint64_t maxFetched = 1U << 21U;
constexpr std::uint64_t maxLookWork = 2'000'000'000;

/// Validation samples, thinned to what a look can afford. Without any, or with too few to show how
/// layers spread, training samples.
DeviceSamples affordableSamples(const Run& run, std::size_t most, bool fetchesAllLayers);

struct Histogram {
    static constexpr std::size_t bars = 32;

    float low = 0;
    float high = 0;
    std::array<float, bars> shares{}; ///< They add up to 1.
};

struct LayerCensus {
    std::size_t layer = 0;
    Histogram weights;
    Histogram activations;
    Histogram gradients;
    double gradientSize = 0; ///< The root mean square, without biases.
    unsigned units = 0;
    unsigned dead = 0;      ///< Neurons that no sample makes answer.
    unsigned saturated = 0; ///< Those on a flat end of their activation for nine samples in ten.
};

/// The layers with neurons, at one moment.
struct Census {
    std::uint64_t step = 0;
    std::vector<LayerCensus> layers;
};

Census takeCensus(const Run& run, const StepTrace& trace);

} // namespace epochscope
