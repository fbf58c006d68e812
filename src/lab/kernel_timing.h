#pragma once

#include "lab/kernel_lab.h"

namespace epochscope::lab {

/// The work-items along each side of the tiled kernel's group.
unsigned tileSideOf(const LayerSize& size);

/// As `timeKernel`, for the product that training runs. The backend must profile.
double timeEngine(Backend& backend, Precision precision, const LayerSize& size);

} // namespace epochscope::lab
