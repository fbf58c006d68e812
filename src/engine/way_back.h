#pragma once

#include "engine/site.h"

namespace epochscope {

/// Adds the ops from the loss to the new weights. `forward` is what addWayForward gave.
void addWayBack(const Site& site, const Ops& forward, Optimizer optimizer);

} // namespace epochscope
