#include "samples/split.h"

#include "shared/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope {

Split stratifiedSplit(std::span<const std::uint32_t> strata, double share, unsigned seed) {
    const auto rows = static_cast<std::uint32_t>(strata.size());
    std::vector<std::uint32_t> toHold(std::ranges::max(strata) + 1);
    for (const std::uint32_t stratum : strata) {
        ++toHold[stratum];
    }
    for (std::uint32_t& count : toHold) {
        count = std::min(static_cast<std::uint32_t>(std::lround(count * share)), std::max(count, 1U) - 1);
    }

    Split split;
    const unsigned key = counter::random_key(seed, counter::PURPOSE_SPLIT, 0);
    const unsigned side = counter::shuffle_side(rows);
    for (std::uint32_t i = 0; i < rows; ++i) {
        const std::uint32_t row = counter::shuffled(key, i, rows, side);
        std::uint32_t& wanted = toHold[strata[row]];
        (wanted > 0 ? split.validation : split.training).push_back(row);
        wanted -= wanted > 0 ? 1 : 0;
    }
    std::ranges::sort(split.training);
    std::ranges::sort(split.validation);
    return split;
}

Rows spreadOf(const Rows& rows, std::size_t most) {
    Rows spread(std::min(rows.size(), most));
    for (std::size_t i = 0; i < spread.size(); ++i) {
        spread[i] = rows[i * rows.size() / spread.size()];
    }
    return spread;
}

std::vector<std::uint32_t> bandsOf(std::span<const double> values) {
    Rows order(values.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return values[row]; });
    const std::size_t bands = std::clamp<std::size_t>(values.size() / 20, 1, 10);
    std::vector<std::uint32_t> strata(values.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        strata[order[rank]] = static_cast<std::uint32_t>(rank * bands / order.size());
    }
    return strata;
}

} // namespace epochscope
