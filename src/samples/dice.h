#pragma once

#include "shared/random.h"

#include <cmath>
#include <numbers>

namespace epochscope {

/// One point's random numbers, so that more samples leave the earlier ones where they were.
class Dice {
public:
    Dice(unsigned seed, unsigned point)
        : m_key(counter::random_key(seed, counter::PURPOSE_GENERATOR, point)) {}

    double between(double low, double high) {
        return low + (high - low) * counter::random_unit(m_key, m_rolls++);
    }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - between(0, 1)));
        return radius * std::cos(between(0, 2 * std::numbers::pi));
    }

private:
    unsigned m_key;
    unsigned m_rolls = 0;
};

} // namespace epochscope
