#pragma once

#include "network/json.h"
#include "opencl/devices.h"

#include <array>
#include <functional>

// What a part of the lab has found, in a form that the window and the command line both show and save.
namespace epochscope::lab {

struct Series {
    enum class Style : std::uint8_t { Line, LineWithDots, Dot, Guide };

    std::string name;
    Style style = Style::Line;
    std::vector<std::array<double, 2>> points = {};
};

/// A line of a list of facts, or a bar.
struct Entry {
    std::string label;
    std::string text;
    double value = 0;
};

struct Plot {
    enum class Kind : std::uint8_t { Curves, Bars, Facts };

    Kind kind = Kind::Curves;
    std::string title;
    std::string xName = {};
    std::string yName = {};
    bool isLogarithmic = true; ///< Upwards. Across, curves always are.
    std::vector<Series> series = {};
    std::vector<Entry> entries = {}; ///< Among curves, each marks the place `value` across.
};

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
