#pragma once

#include "project/design.h"
#include "samples/dataset.h"

namespace epochscope {

/// A network and settings that suit the data, overlaid with what `wanted` says. Whatever depends on
/// a wanted value follows it: the rate on the optimiser, and the output activation on the loss.
Design designFor(const DataSource& source, const Dataset& dataset, const Json& wanted);

Loss defaultLoss(bool classifies);
Activation defaultOutput(Loss loss, bool classifies);

/// The design's hidden layers between the inputs and outputs that the data calls for.
Network networkOf(const Design& design, const Encoding& encoding);

} // namespace epochscope
