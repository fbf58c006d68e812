#include "lab/advice.h"

#include <algorithm>

namespace epochscope::lab {

std::optional<FasterDevice> muchFaster(const std::vector<double>& stepTimes, std::size_t current) {
    std::optional<FasterDevice> best;
    for (std::size_t i = 0; i < stepTimes.size(); ++i) {
        const double factor = stepTimes[i] > 0 ? stepTimes[current] / stepTimes[i] : 0;
        best = factor >= (best ? best->factor : 2) ? FasterDevice{i, factor} : best;
    }
    return best;
}

std::optional<FasterDevice> findFasterDevice(const Bench& bench, std::size_t current, Workload workload,
                                             double knownSeconds) {
    workload.settings.rate = 1e-6;
    const Device& own = bench.devices.at(current);
    const double operations =
        6.0 * static_cast<double>(workload.network.multiplyAdds()) * workload.settings.batch;
    std::vector<double> times(bench.devices.size());
    const auto tryOn = [&](std::size_t index) {
        bench.watcher({}, 0);
        Report().attempt({}, [&] {
            Backend backend(bench.devices[index], bench.cache);
            times[index] = timeStepBriefly(backend, workload) / 1e6;
        });
    };
    for (std::size_t i = 0; i < times.size(); ++i) {
        // A CPU that could not win even at its vectors' full rate is spared a long trial.
        const Device& other = bench.devices[i];
        const double mostFlops =
            4e6 * other.computeUnits * other.vectorWidth * std::max(other.megahertz, 5000U);
        const bool isHopeless =
            other.type == DeviceType::Cpu && knownSeconds > 0 && 2 * operations / mostFlops > knownSeconds;
        if (other.name != own.name && !isHopeless) {
            tryOn(i);
        }
    }
    if (std::ranges::max(times) > 0) {
        tryOn(current);
        times[current] = knownSeconds > 0 && (times[current] == 0 || knownSeconds < times[current])
                             ? knownSeconds
                             : times[current];
    }
    return muchFaster(times, current);
}

} // namespace epochscope::lab
