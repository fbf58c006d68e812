#pragma once

#include "samples/data_settings.h"
#include "samples/table.h"

#include <array>

// Generated wing and body layouts. No aircraft was measured for them.
namespace epochscope {

/// Lengths are shares of the body's, and angles are in radians. x runs from the nose back, and y out along
/// the wing.
struct Airframe {
    Airframe(unsigned seed, unsigned number);

    /// Of its upper surface. 0 beside it.
    [[nodiscard]] double height(double x, double y) const;
    /// Lift, drag and pitching moment coefficients, at an angle of attack and a Mach number below 1.
    [[nodiscard]] std::array<double, 3> coefficients(double attack, double mach) const;

    double radius, nose, tail;
    double wingStart, chord, taper, halfSpan, sweep, thickness, camber;
};

/// The places where `generateAirframes` measures: the cells of a grid over one half that layouts most often
/// cover.
struct Stations {
    static constexpr unsigned along = 56;
    static constexpr unsigned across = 28;
    /// Each is a row out from the middle, times `along`, plus a place from the nose.
    static const std::vector<unsigned>& cells();
};

/// Sixteen cases for each layout. The first column numbers the layouts, and the last three are targets.
Table generateAircraft(const DataSettings& settings);
/// A row of 662 heights for each layout.
Table generateAirframes(const DataSettings& settings);

} // namespace epochscope
