#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A chart as data, which the window, a PNG file and the report all paint the same way.
namespace epochscope {

struct Series {
    enum class Style : std::uint8_t { Line, LineWithDots, Dot, Cloud, Guide };

    std::string name;
    Style style = Style::Line;
    std::vector<std::array<double, 2>> points = {};
    std::optional<std::size_t> color = {}; ///< If it is not the next in turn.

    /// A guide is grey, so that the others keep their colours from plot to plot.
    [[nodiscard]] bool takesColor() const { return style != Style::Guide && !name.empty(); }
};

/// A line of a list of facts, or a bar.
struct Entry {
    std::string label;
    std::string text;
    double value = 0;
};

struct Plot {
    enum class Kind : std::uint8_t { Curves, Bars, Facts };
    enum class Ruler : std::uint8_t { Logarithmic, FromZero, Linear };

    Kind kind = Kind::Curves;
    std::string title;
    std::string xName = {};
    std::string yName = {};
    Ruler up = Ruler::Logarithmic;
    Ruler across = Ruler::Logarithmic;
    std::vector<Series> series = {};
    std::vector<Entry> entries = {};      ///< Among curves, each marks the place `value` across.
    std::vector<std::string> places = {}; ///< If set, names for 0, 1, 2 and so on across.
};

} // namespace epochscope
