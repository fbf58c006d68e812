#pragma once

#include "network/training_settings.h"

#include <vector>

namespace epochscope {

/// The same on every machine. A layer's weights do not depend on the layers after it.
std::vector<float> initialWeights(const Network& network, Initialization initialization, unsigned seed);

} // namespace epochscope
