#include "lab/report.h"

#include "network/input_error.h"
#include "training/stopwatch.h"

#include <fmt/core.h>

#include <algorithm>

namespace epochscope::lab {
namespace {

/// Three digits, without an exponent.
std::string roughly(double value) {
    return fmt::format("{:.{}f}", value, value >= 99.95 ? 0 : (value >= 9.995 ? 1 : 2));
}

} // namespace

bool Report::attempt(const std::string& device, const std::function<void()>& work) {
    const auto fail = [&](const std::exception& error) {
        rows.push_back({{"device", device}, {"error", messageOf(error)}});
        if (const std::string text = device + ": " + messageOf(error);
            std::ranges::count(failures, text) == 0) {
            failures.push_back(text);
        }
        return false;
    };
    try {
        work();
        return true;
    } catch (const std::runtime_error& error) {
        return fail(error);
    } catch (const std::bad_alloc& error) {
        return fail(error);
    }
}

std::vector<std::string> namesOf(const std::vector<Device>& devices) {
    std::vector<std::string> names;
    for (const Device& device : devices) {
        const bool hasTwin = std::ranges::count(devices, device.name, &Device::name) > 1;
        names.push_back(hasTwin ? fmt::format("{} ({})", device.name, names.size() + 1) : device.name);
    }
    return names;
}

std::string timeText(double seconds) {
    return seconds >= 1 ? roughly(seconds) + " s"
                        : (seconds >= 1e-3 ? roughly(seconds * 1e3) + " ms" : roughly(seconds * 1e6) + " µs");
}

std::string rateText(double rate, std::string_view unit) {
    const auto [prefix, scale] =
        rate >= 1e12 ? std::pair('T', 1e12) : (rate >= 1e9 ? std::pair('G', 1e9) : std::pair('M', 1e6));
    return fmt::format("{} {}{}", roughly(rate / scale), prefix, unit);
}

std::string factorText(double factor) {
    return fmt::format("{:.{}f}×", factor, factor >= 9.95 ? 0 : (factor >= 0.995 ? 1 : 2));
}

double medianOf(const std::function<double()>& measure, double budget) {
    constexpr std::size_t enough = 200;
    std::vector<double> times;
    for (const Stopwatch clock; times.empty() || (clock.seconds() < budget && times.size() < enough);) {
        times.push_back(measure());
    }
    std::ranges::sort(times);
    // A coarse timer may see no time at all.
    return std::max(times[(times.size() - 1) / 2], 1e-9);
}

double medianTime(const std::function<void()>& work, double budget) {
    return medianOf(
        [&] {
            const Stopwatch clock;
            work();
            return clock.seconds();
        },
        budget);
}

} // namespace epochscope::lab
