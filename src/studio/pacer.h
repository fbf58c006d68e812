#pragma once

#include "training/stopwatch.h"

#include <algorithm>
#include <cstdint>

namespace epochscope::studio {

constexpr double frameSeconds = 1.0 / 30;

/// Hands out steps at a steady rate.
class Pacer {
public:
    /// `pace` is steps a second, or 0 for no limit. The first step is due at once.
    void restart(double pace) {
        m_pace = pace;
        m_allowance = 1;
        m_clock.restart();
    }

    [[nodiscard]] bool isLimited() const { return m_pace > 0; }

    std::uint64_t stepsDue() {
        // A device that falls behind does not race to catch up later.
        m_allowance = std::min(m_allowance + m_pace * m_clock.seconds(), 1 + 4 * frameSeconds * m_pace);
        m_clock.restart();
        return isLimited() ? static_cast<std::uint64_t>(m_allowance) : UINT64_MAX;
    }

    void take(std::uint64_t steps) { m_allowance = std::max(m_allowance - static_cast<double>(steps), 0.0); }

    /// Steps come a frame's worth at a time, so that the worker sleeps in between.
    [[nodiscard]] double secondsToWait(double secondsToNextFrame) const {
        return !isLimited() || m_allowance >= 1
                   ? 0
                   : std::max((1 - m_allowance) / m_pace - m_clock.seconds(), secondsToNextFrame);
    }

private:
    double m_pace = 0;
    double m_allowance = 0;
    Stopwatch m_clock;
};

} // namespace epochscope::studio
