#pragma once

#include "network/json.h"
#include "opencl/devices.h"
#include "training/plot.h"

#include <functional>

// What a part of the lab has found, in a form that the window and the command line both show and save.
namespace epochscope::lab {

struct Report {
    Json rows = Json::array(); ///< An object for each device, point, kernel or stage.
    std::vector<Plot> plots;
    std::vector<std::string> findings; ///< Sentences on what was measured.
    std::vector<std::string> failures;

    /// Runs `work`. If the device fails or cannot take the job, that is noted and nothing is thrown.
    bool attempt(const std::string& device, const std::function<void()>& work);
};

/// Is shown the report so far, and how much is done. It may throw to cancel.
using Watcher = std::function<void(const Report&, double)>;

/// Each device's name, with its number where two are alike.
std::vector<std::string> namesOf(const std::vector<Device>& devices);

/// "12.3 µs", "1.2 s".
std::string timeText(double seconds);
/// "63.1 TFLOP/s" for the unit "FLOP/s".
std::string rateText(double rate, std::string_view unit);
/// "2.5×", "310×".
std::string factorText(double factor);

/// The median of what `measure` returns, in seconds, over up to `budget` seconds and at least one call.
double medianOf(const std::function<double()>& measure, double budget = 0.2);
/// The same for the time that `work` takes by the clock.
double medianTime(const std::function<void()>& work, double budget = 0.2);

} // namespace epochscope::lab
