#include "training/rate_schedule.h"

#include <cmath>
#include <numbers>

namespace epochscope {

double shareOfRate(RateSchedule schedule, std::uint64_t step, std::uint64_t totalSteps) {
    const auto now = static_cast<double>(step);
    const auto total = static_cast<double>(totalSteps);
    if (schedule == RateSchedule::Step) {
        return now >= 0.75 * total ? 0.01 : (now >= 0.5 * total ? 0.1 : 1);
    }
    if (schedule == RateSchedule::Cosine) {
        const double warmUp = std::floor(total / 20);
        return now < warmUp ? (now + 1) / warmUp
                            : (1 + std::cos(std::numbers::pi * (now - warmUp) / (total - warmUp))) / 2;
    }
    return 1;
}

} // namespace epochscope
