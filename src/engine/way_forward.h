#pragma once

#include "engine/site.h"

namespace epochscope {

/// Reserves the tensors and adds the ops up to the loss. Returns the last op of each node that has one.
Ops addWayForward(const Site& site);

} // namespace epochscope
