#pragma once

#include "network/silencing.h"

#include <set>

namespace epochscope {

/// What a person has switched off or frozen in a run.
struct Switches {
    std::set<Neuron> neuronsOff;
    std::map<std::uint64_t, float> silencedWeights; ///< By their place, as they were before.
    std::set<std::size_t> frozenLayers;

    bool operator==(const Switches&) const = default;
};

} // namespace epochscope
