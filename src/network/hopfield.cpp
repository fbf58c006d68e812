#include "network/hopfield.h"

#include "shared/random.h"

#include <cmath>
#include <numeric>

namespace epochscope {

Pattern spoiled(Pattern pattern, double share, unsigned seed) {
    const auto size = static_cast<unsigned>(pattern.size());
    const unsigned key = counter::random_key(seed, counter::PURPOSE_GENERATOR, 0);
    for (unsigned i = 0; i < std::lround(share * size); ++i) {
        pattern[counter::shuffled(key, i, size, counter::shuffle_side(size))] *= -1;
    }
    return pattern;
}

unsigned differences(const Pattern& one, const Pattern& other) {
    return std::transform_reduce(one.begin(), one.end(), other.begin(), 0U, std::plus{}, std::not_equal_to{});
}

} // namespace epochscope
