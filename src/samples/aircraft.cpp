#include "samples/aircraft.h"

#include "network/input_error.h"
#include "samples/dice.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace epochscope {
namespace {

constexpr double halfTurn = std::numbers::pi;
constexpr double degree = halfTurn / 180;

double square(double value) {
    return value * value;
}

double rootOf(double value) {
    return std::sqrt(std::max(value, 0.0));
}

std::array<double, 2> middleOf(unsigned cell) {
    const unsigned row = cell / Stations::along;
    return {(cell % Stations::along + 0.5) / Stations::along, (row + 0.5) / Stations::along};
}

double heightAt(const Airframe& frame, unsigned cell) {
    const auto [x, y] = middleOf(cell);
    return frame.height(x, y);
}

} // namespace

Airframe::Airframe(unsigned seed, unsigned number) {
    Dice dice(seed, number);
    radius = dice.between(0.045, 0.075);
    nose = dice.between(0.12, 0.3);
    tail = dice.between(0.2, 0.4);
    wingStart = dice.between(0.22, 0.38);
    chord = dice.between(0.28, 0.42);
    taper = dice.between(0.3, 0.7);
    halfSpan = dice.between(0.36, 0.5);
    sweep = dice.between(0, 35) * degree;
    thickness = dice.between(0.08, 0.15);
    camber = dice.between(0, 0.04);
}

double Airframe::height(double x, double y) const {
    const double girth = radius * rootOf(1 - square(std::max(1 - x / nose, 0.0))) *
                         (1 - square(std::max(1 - (1 - x) / tail, 0.0)));
    const double out = std::min(y / halfSpan, 1.0);
    const double length = chord * (1 - (1 - taper) * out);
    const double s = (x - wingStart - y * std::tan(sweep)) / length;
    // A NACA four-digit section on a parabolic camber line, rounded off at the tip.
    const double section =
        s <= 0 || s >= 1
            ? 0
            : 5 * thickness *
                      (0.2969 * std::sqrt(s) + s * (-0.126 + s * (-0.3516 + s * (0.2843 - 0.1036 * s)))) +
                  4 * camber * s * (1 - s);
    return std::max(rootOf(square(girth) - square(y)), length * section * rootOf(1 - std::pow(out, 8)));
}

std::array<double, 3> Airframe::coefficients(double attack, double mach) const {
    const double area = halfSpan * chord * (1 + taper);
    const double aspect = 4 * square(halfSpan) / area;
    const double meanChord = 2 * chord * (1 + taper + square(taper)) / (3 * (1 + taper));
    const auto tanSweepAt = [&](double share) {
        return std::tan(sweep) - share * chord * (1 - taper) / halfSpan;
    };
    const double cosSweep = std::cos(std::atan(tanSweepAt(0.25)));

    // Helmbold's lift slope with Prandtl and Glauert's factor, less what the body covers. Then a soft stall.
    const double slope = 2 * halfTurn * aspect /
                         (2 + std::sqrt(4 + square(aspect) * (1 - square(mach) + square(tanSweepAt(0.5))))) *
                         (1 - 0.25 * square(radius / halfSpan));
    const double attached = slope * (attack + 2 * camber);
    const double mostLift = (0.6 + 4 * thickness + 5 * camber) * cosSweep * (1 - 0.4 * square(mach));
    const double lift = attached / std::pow(1 + std::pow(attached / mostLift, 6), 1.0 / 6);

    // Turbulent friction with form factors, induced drag, and Korn's and Lock's rules for wave drag.
    const auto frictionOf = [&](double length) {
        return 0.455 / std::pow(std::log10(2e8 * mach * length), 2.58) /
               std::pow(1 + 0.144 * square(mach), 0.65);
    };
    const double fineness = 1 / (2 * radius);
    const double bodyArea = 2 * halfTurn * radius * (1 - 0.215 * nose - tail / 3);
    const double friction =
        2 * frictionOf(meanChord) * (1 + 2 * thickness + 60 * std::pow(thickness, 4)) +
        frictionOf(1) * (1 + 60 / std::pow(fineness, 3) + fineness / 400) * bodyArea / area;
    const double efficiency =
        1 / (1.05 + 0.007 * halfTurn * aspect + 0.3 * square(taper - 0.45 * std::exp(-2.15 * sweep)));
    const double criticalMach =
        (0.87 - (thickness + std::abs(lift) / 10 / cosSweep) / cosSweep) / cosSweep - 0.108;
    const double drag = friction + square(lift) / (halfTurn * aspect * efficiency) +
                        20 * std::pow(std::max(mach - criticalMach, 0.0), 4) +
                        std::abs((attached - lift) * std::sin(attack));

    // About 45% of the body: thin-aerofoil camber, the lift at the wing's neutral point, and Munk's moment.
    const double neutralPoint =
        wingStart + halfSpan * (1 + 2 * taper) / (3 * (1 + taper)) * std::tan(sweep) + meanChord / 4;
    const double volume = halfTurn * square(radius) * (1 - nose / 3 - 7 * tail / 15);
    const double moment = -halfTurn * camber * aspect * square(cosSweep) / (aspect + 2 * cosSweep) /
                              std::sqrt(1 - square(mach * cosSweep)) +
                          lift * (0.45 - neutralPoint) / meanChord +
                          0.9 * volume * std::sin(2 * attack) / (area * meanChord);
    return {lift, drag, moment};
}

const std::vector<unsigned>& Stations::cells() {
    static const std::vector<unsigned> chosen = [] {
        std::vector<unsigned> covers(std::size_t{along} * across);
        for (unsigned number = 0; number < 256; ++number) {
            const Airframe frame(0, number);
            for (unsigned cell = 0; cell < covers.size(); ++cell) {
                covers[cell] += heightAt(frame, cell) > 0 ? 1 : 0;
            }
        }
        std::vector<unsigned> all(covers.size());
        std::iota(all.begin(), all.end(), 0U);
        std::ranges::stable_sort(all, std::greater{}, [&](unsigned cell) { return covers[cell]; });
        all.resize(662);
        std::ranges::sort(all);
        return all;
    }();
    return chosen;
}

Table generateAircraft(const DataSettings& settings) {
    constexpr unsigned cases = 16;
    constexpr std::array names{
        "layout", "angle of attack", "Mach",  "body radius", "nose",   "tail", "wing position", "root chord",
        "taper",  "half span",       "sweep", "thickness",   "camber", "lift", "drag",          "moment"};
    Table table{true, std::vector<Column>(names.size()), {}, 3};
    for (unsigned row = 0; row < settings.samples; ++row) {
        const unsigned layout = row / cases;
        const Airframe frame(settings.dataSeed, layout);
        // The cases of a layout lie one in each cell of a grid of four angles by four speeds.
        Dice dice(~settings.dataSeed, row);
        const unsigned speed = row % cases / 4;
        const double attack = -4 + 5 * (row % 4 + dice.between(0, 1));
        const double mach = 0.2 + 0.15 * (speed + dice.between(0, 1));
        auto results = frame.coefficients(attack * degree, mach);
        for (double& result : results) {
            result *= 1 + 0.1 * settings.noise * dice.normal();
        }
        const std::array values{
            layout + 1.0,    attack,      mach,        frame.radius,   frame.nose,           frame.tail,
            frame.wingStart, frame.chord, frame.taper, frame.halfSpan, frame.sweep / degree, frame.thickness,
            frame.camber,    results[0],  results[1],  results[2]};
        for (std::size_t i = 0; i < names.size(); ++i) {
            table.columns[i].name = names.at(i);
            table.columns[i].append({}, values.at(i));
        }
        table.lines.push_back(row + 1);
    }
    return table;
}

Table generateAirframes(const DataSettings& settings) {
    constexpr unsigned mostLayouts = 100'000;
    if (settings.samples > mostLayouts) {
        throw InputError(fmt::format("At most {} airframes can be generated. Ask for fewer.", mostLayouts),
                         "samples");
    }
    Table table;
    for (const unsigned cell : Stations::cells()) {
        table.columns.emplace_back().name =
            fmt::format("z {}/{}", cell % Stations::along + 1, cell / Stations::along + 1);
    }
    for (unsigned row = 0; row < settings.samples; ++row) {
        const Airframe frame(settings.dataSeed, row);
        Dice dice(~settings.dataSeed, row);
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            const double blur = settings.noise > 0 ? 0.1 * settings.noise * dice.normal() : 0;
            table.columns[i].append({}, heightAt(frame, Stations::cells()[i]) * (1 + blur));
        }
        table.lines.push_back(row + 1);
    }
    return table;
}

} // namespace epochscope
