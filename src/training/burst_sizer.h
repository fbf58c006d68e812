#pragma once

#include <algorithm>
#include <cstdint>

namespace epochscope {

/// Keeps a burst of steps near 20 ms: long enough to hide the host's wait, and short enough for
/// Pause to answer and for a display driver not to reset the GPU.
class BurstSizer {
public:
    [[nodiscard]] std::uint64_t steps() const { return m_steps; }
    /// The best seen, since a short burst is mostly the wait for it.
    [[nodiscard]] double secondsPerStep() const { return m_secondsPerStep; }

    void record(std::uint64_t steps, double seconds) {
        constexpr double wanted = 0.02;
        constexpr double most = 65536;
        m_secondsPerStep = std::min(m_secondsPerStep, seconds / static_cast<double>(steps));
        // A burst that was cut short says little about a longer one, unless it was slow.
        if (steps == m_steps || seconds > wanted) {
            m_steps = static_cast<std::uint64_t>(
                std::clamp(static_cast<double>(steps) * std::min(wanted / seconds, 16.0), 1.0, most));
        }
    }

private:
    std::uint64_t m_steps = 1;
    double m_secondsPerStep = 1;
};

} // namespace epochscope
