#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace epochscope {

/// Of ascending steps, the place of the one that leaves the smallest gap, on a scale that favours a run's
/// lively start. The first, the last and those that fail `mayGo` stay.
std::optional<std::size_t> leastMissed(std::span<const std::uint64_t> steps, const auto& mayGo) {
    const auto gapAt = [&](std::size_t i) { return std::sqrt(steps[i + 1]) - std::sqrt(steps[i - 1]); };
    std::optional<std::size_t> least;
    for (std::size_t i = 1; i + 1 < steps.size(); ++i) {
        least = mayGo(steps[i]) && (!least || gapAt(i) < gapAt(*least)) ? i : least;
    }
    return least;
}

/// Thins out things that have a `step` to at most `most`, or to two.
void thinOut(auto& moments, std::size_t most) {
    while (moments.size() > std::max<std::size_t>(most, 2)) {
        std::vector<std::uint64_t> steps;
        steps.reserve(moments.size());
        for (const auto& moment : moments) {
            steps.push_back(moment.step);
        }
        moments.erase(moments.begin() +
                      static_cast<std::ptrdiff_t>(leastMissed(steps, [](auto) { return true; }).value()));
    }
}

} // namespace epochscope
