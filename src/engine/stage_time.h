#pragma once

#include <string>
#include <vector>

namespace epochscope {

/// How long the device works on one stage of a step, without the gaps between launches.
struct StageTime {
    std::string ops; ///< What it does, for people.
    unsigned groups = 0;
    double microseconds = 0;
    double multiplyAdds = 0; ///< In its products, with the padding of a convolution's.
};

/// One layer's forward pass on its own.
struct LayerTiming {
    double microseconds = 0;
    std::vector<float> outputs; ///< A row for each sample of the first batch.
};

} // namespace epochscope
