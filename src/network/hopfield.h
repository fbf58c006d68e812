#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace epochscope {

/// A square picture of +1 and -1, by row.
using Pattern = std::vector<std::int8_t>;

/// A Hopfield network is its patterns: the weights follow from them.
struct Hopfield {
    static constexpr unsigned leastSide = 2;
    static constexpr unsigned mostSide = 20;
    static constexpr std::size_t mostPatterns = 100;

    unsigned side = 10;
    std::vector<Pattern> patterns;
    Pattern cue = Pattern(100, -1); ///< Where recall starts.
    bool isUntried = false;         ///< In a lesson's proof: the student had not recalled this cue.

    [[nodiscard]] unsigned size() const { return side * side; }

    bool operator==(const Hopfield&) const = default;
};

/// Flips `share` of the pixels, chosen by `seed`. From a blank, a share of 0.5 makes noise.
Pattern spoiled(Pattern pattern, double share, unsigned seed);

unsigned differences(const Pattern& one, const Pattern& other);

} // namespace epochscope
