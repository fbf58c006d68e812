#include "samples/generators.h"

#include "samples/dice.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace epochscope {
namespace {

constexpr double pi = std::numbers::pi;

struct Point {
    double x = 0;
    double y = 0;
    unsigned label = 0;
};

Point polar(double radius, double angle, unsigned label) {
    return {radius * std::cos(angle), radius * std::sin(angle), label};
}

Point classPoint(Source source, unsigned index, Dice& dice) {
    const unsigned side = index % 2;
    const double sign = side == 0 ? 1 : -1;
    const double u = dice.between(0, 1);
    const double v = dice.between(0, 1);
    switch (source) {
    case Source::Xor: {
        const double half = index / 2 % 2 == 0 ? 1 : -1;
        return {half * (0.06 + 0.9 * u), half * sign * (0.06 + 0.9 * v), side};
    }
    case Source::Circles:
        return polar(side == 0 ? 0.45 * std::sqrt(u) : 0.7 + 0.25 * u, 2 * pi * v, side);
    case Source::Blobs: {
        const Point centre = polar(0.58, pi / 2 + 2 * pi / 3 * (index % 3), index % 3);
        return {centre.x + 0.16 * dice.normal(), centre.y + 0.16 * dice.normal(), centre.label};
    }
    case Source::Spirals: {
        const double along = std::pow(u, 0.7);
        return polar(sign * (0.06 + 0.9 * along), 3.25 * pi * along, side);
    }
    case Source::Moons:
        return {sign * (0.62 * std::cos(pi * u) - 0.31), sign * (0.9 * std::sin(pi * u) - 0.22), side};
    default:
        throw std::invalid_argument("This source has no classes to generate.");
    }
}

double height(Source source, double x, double y) {
    return source == Source::Curve ? 0.6 * std::sin(2.5 * pi * x) * std::exp(-x * x) + 0.35 * x
                                   : std::sin(pi * x) * std::cos(0.8 * pi * y);
}

/// How far (x, y) is from the line of a shape of radius 3.
double distanceFrom(unsigned shape, double x, double y) {
    const double across = std::abs(x);
    const double down = std::abs(y);
    const double outside = std::max(std::max(across, down) - 3, 0.0);
    const std::array distances{std::abs(std::hypot(x, y) - 3), std::abs(std::max(across, down) - 3),
                               std::min(across, down) + outside, std::abs(across - down) / 1.4 + outside};
    return distances.at(shape);
}

} // namespace

Images generateShapes(const DataSettings& settings) {
    constexpr unsigned side = 20;
    constexpr std::array names{"ring", "box", "plus", "cross"};
    Images images;
    images.shape = {side, side};
    images.pixels.rows = settings.samples;
    images.pixels.width = side * side;
    for (unsigned i = 0; i < settings.samples; ++i) {
        Dice dice(settings.dataSeed, i);
        const unsigned shape = i % names.size();
        const double left = dice.between(3, side - 4);
        const double top = dice.between(3, side - 4);
        for (unsigned y = 0; y < side; ++y) {
            for (unsigned x = 0; x < side; ++x) {
                const double ink = std::max(1.2 - distanceFrom(shape, x - left, y - top), 0.0) +
                                   settings.noise * dice.normal();
                images.pixels.bytes.push_back(static_cast<std::uint8_t>(255 * std::clamp(ink, 0.0, 1.0)));
            }
        }
        images.labels.append(names.at(shape));
    }
    return images;
}

Table generateTable(const DataSettings& settings) {
    const bool classes = settings.source != Source::Curve && settings.source != Source::Surface;
    Table table;
    table.declaredTargets = 1;
    table.columns.resize(settings.source == Source::Curve ? 2 : 3);
    table.columns[0].name = "x";
    table.columns[1].name = "y";
    if (settings.source != Source::Curve) {
        table.columns[2].name = classes ? "class" : "z";
    }

    for (unsigned i = 0; i < settings.samples; ++i) {
        Dice dice(settings.dataSeed, i);
        table.lines.push_back(i + 1);
        if (classes) {
            const Point point = classPoint(settings.source, i, dice);
            constexpr std::array names{"A", "B", "C"};
            table.columns[0].append({}, point.x + 0.25 * settings.noise * dice.normal());
            table.columns[1].append({}, point.y + 0.25 * settings.noise * dice.normal());
            table.columns[2].append(names.at(point.label));
        } else {
            const double x = dice.between(-1, 1);
            const double y = dice.between(-1, 1);
            table.columns[0].append({}, x);
            if (settings.source == Source::Surface) {
                table.columns[1].append({}, y);
            }
            table.columns.back().append({},
                                        height(settings.source, x, y) + 0.5 * settings.noise * dice.normal());
        }
    }
    return table;
}

} // namespace epochscope
