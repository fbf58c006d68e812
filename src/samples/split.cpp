#include "samples/split.h"

#include "network/input_error.h"
#include "shared/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace epochscope {

namespace {

Split splitOf(const std::vector<bool>& isHeld, const Rows& leaders) {
    Split split;
    for (std::uint32_t row = 0; row < isHeld.size(); ++row) {
        (isHeld[leaders.empty() ? row : leaders[row]] ? split.validation : split.training).push_back(row);
    }
    return split;
}

} // namespace

Split stratifiedSplit(std::span<const std::uint32_t> strata, double share, unsigned seed,
                      const Rows& leaders) {
    const auto rows = static_cast<std::uint32_t>(strata.size());
    std::vector<std::uint32_t> toHold(std::ranges::max(strata) + 1);
    for (const std::uint32_t stratum : strata) {
        ++toHold[stratum];
    }
    for (std::uint32_t& count : toHold) {
        count = std::min(static_cast<std::uint32_t>(std::lround(count * share)), std::max(count, 1U) - 1);
    }

    const auto leaderOf = [&](std::uint32_t row) { return leaders.empty() ? row : leaders[row]; };
    Rows sizes(rows);
    Rows left(toHold.size());
    for (std::uint32_t row = 0; row < rows; ++row) {
        ++sizes[leaderOf(row)];
        ++left[strata[row]];
    }
    // Groups that mix strata are too few to share out by them.
    std::uint32_t mixed = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
        mixed += strata[row] != strata[leaderOf(row)] ? 1 : 0;
    }
    if (mixed * 5 > rows) {
        toHold = {std::reduce(toHold.begin(), toHold.end())};
        left = {rows};
    }

    std::vector<bool> isHeld(rows);
    const unsigned key = counter::random_key(seed, counter::PURPOSE_SPLIT, 0);
    const unsigned side = counter::shuffle_side(rows);
    for (std::uint32_t i = 0; i < rows; ++i) {
        const std::uint32_t row = counter::shuffled(key, i, rows, side);
        const std::size_t stratum = toHold.size() == 1 ? 0 : strata[row];
        isHeld[row] = sizes[row] > 0 && sizes[row] <= 2 * toHold[stratum] && sizes[row] < left[stratum];
        if (isHeld[row]) {
            toHold[stratum] -= std::min(sizes[row], toHold[stratum]);
            left[stratum] -= sizes[row];
        }
    }
    return splitOf(isHeld, leaders);
}

Split foldSplit(std::span<const std::uint32_t> strata, unsigned folds, unsigned fold, unsigned seed,
                const Rows& leaders) {
    const auto rows = static_cast<std::uint32_t>(strata.size());
    Rows sizes(rows);
    Rows order(rows);
    const unsigned key = counter::random_key(seed, counter::PURPOSE_SPLIT, 0);
    for (std::uint32_t row = 0; row < rows; ++row) {
        ++sizes[leaders[row]];
        order[row] = counter::shuffled(key, row, rows, counter::shuffle_side(rows));
    }
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return strata[row]; });
    Rows filled(folds);
    std::vector<bool> isHeld(rows);
    for (const std::uint32_t row : order) {
        const auto emptiest = std::ranges::min_element(filled);
        *emptiest += sizes[row];
        isHeld[row] = emptiest - filled.begin() == fold;
    }
    if (std::ranges::min(filled) == 0) {
        throw InputError("There are fewer different samples or groups than folds. Use fewer folds.", "folds");
    }
    return splitOf(isHeld, leaders);
}

Split splitByTime(std::span<const double> times, double share) {
    std::vector sorted(times.begin(), times.end());
    const auto held = std::min<std::ptrdiff_t>(std::lround(static_cast<double>(times.size()) * share),
                                               std::ssize(times) - 1);
    const auto lastTrained = sorted.end() - held - 1;
    std::ranges::nth_element(sorted, lastTrained);
    Split split;
    for (std::uint32_t row = 0; row < times.size(); ++row) {
        (times[row] > *lastTrained ? split.validation : split.training).push_back(row);
    }
    return split;
}

void joinGroups(Rows& leaders, std::span<const std::uint64_t> keys) {
    const auto rootOf = [&](std::uint32_t row) {
        while (leaders[row] != row) {
            leaders[row] = leaders[leaders[row]];
            row = leaders[row];
        }
        return row;
    };
    std::unordered_map<std::uint64_t, std::uint32_t> firstWithKey(keys.size());
    for (std::uint32_t row = 0; row < keys.size(); ++row) {
        const std::uint32_t root = rootOf(firstWithKey.try_emplace(keys[row], row).first->second);
        leaders[rootOf(row)] = root;
    }
    for (std::uint32_t row = 0; row < keys.size(); ++row) {
        leaders[row] = rootOf(row);
    }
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
