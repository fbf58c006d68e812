#pragma once

#include <cstdint>
#include <vector>

namespace epochscope {

enum class Use : std::uint8_t {
    Training,
    Reading, ///< A step keeps all its numbers. Its batch must fit in one pass.
};

/// What a norm made of one channel over the batch.
struct NormReading {
    double mean = 0;
    double deviation = 1;
    double meanDelta = 0;
    double meanTrend = 0; ///< The mean of delta × normalised value.
};

/// One sample's numbers in one tensor. Dropout has none of its own: it works on the tensor before it.
/// Deltas are derivatives of this sample's loss, not yet divided by the batch's size.
struct TensorReading {
    std::vector<float> sums;
    std::vector<float> activations;
    std::vector<float> slopes;
    std::vector<float> values; ///< After any dropout. The input has only these.
    std::vector<float> deltas; ///< Empty if no weights come before it.
    std::vector<NormReading> channels;
};

} // namespace epochscope
