#include "training/rate_schedule.h"

#include <cmath>
#include <numbers>

namespace epochscope {

double rateAt(const TrainingSettings& settings, std::uint64_t step, std::uint64_t totalSteps) {
    const auto now = static_cast<double>(step);
    const auto total = static_cast<double>(totalSteps);
    if (settings.schedule == RateSchedule::Step) {
        return settings.rate * (now >= 0.75 * total ? 0.01 : (now >= 0.5 * total ? 0.1 : 1));
    }
    if (settings.schedule == RateSchedule::Cosine) {
        const double warmUp = std::floor(total / 20);
        return settings.rate *
               (now < warmUp ? (now + 1) / warmUp
                             : (1 + std::cos(std::numbers::pi * (now - warmUp) / (total - warmUp))) / 2);
    }
    return settings.rate;
}

} // namespace epochscope
