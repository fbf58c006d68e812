#pragma once

#include "network/network.h"
#include "samples/samples.h"

namespace epochscope {

/// Noise that fits `network`, for checks and benchmarks: inputs with unit variance, and random
/// classes or targets between 0 and 1.
Samples randomSamples(const Network& network, std::uint32_t rows, unsigned seed);

} // namespace epochscope
