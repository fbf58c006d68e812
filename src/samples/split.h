#pragma once

#include "samples/samples.h"

#include <span>

namespace epochscope {

struct Split {
    Rows training;
    Rows validation; ///< Empty if the set is too small to spare a row.
};

/// Holds out `share` of each stratum, at random, but never all of one. Strata count from 0.
/// `leaders` gives for each row one of its group's, the same for all of them. A group stays together.
Split stratifiedSplit(std::span<const std::uint32_t> strata, double share, unsigned seed,
                      const Rows& leaders = {});

/// Deals the rows of each stratum out to `folds` parts, groups whole, and holds out one, counted from 0.
Split foldSplit(std::span<const std::uint32_t> strata, unsigned folds, unsigned fold, unsigned seed,
                const Rows& leaders);
/// Holds out the latest `share`. Rows of the same time stay together.
Split splitByTime(std::span<const double> times, double share);

/// Puts rows with equal keys in one group, along with all that were in a group with them.
void joinGroups(Rows& leaders, std::span<const std::uint64_t> keys);

/// At most `most` of `rows`, evenly spaced.
Rows spreadOf(const Rows& rows, std::size_t most);

/// Strata for a numeric target: bands from its lowest values to its highest.
std::vector<std::uint32_t> bandsOf(std::span<const double> values);

} // namespace epochscope
