#pragma once

#include "samples/samples.h"

namespace epochscope {

/// Arrays of one shape, such as pictures, as their file had them.
struct Images {
    std::vector<unsigned> shape; ///< Of one array; for a grey picture, height and width.
    Samples pixels;              ///< Not yet scaled, and without targets.
    std::vector<int> labels;     ///< Empty if unknown.
};

} // namespace epochscope
