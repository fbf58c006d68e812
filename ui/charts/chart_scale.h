#pragma once

#include "studio/chart_data.h"

#include <QRectF>

// Which stretch of values a chart shows, and how its axes are labelled.
namespace epochscope::ui {

enum class Scale : std::uint8_t { Plain, Percent, Logarithmic };

struct AxisTick {
    double position;
    QString text;
};

/// Where `value` lies on the axis. A logarithmic one has a floor, since a loss can be exactly zero.
double positionOf(double value, Scale scale);

/// All the data between round numbers. It grows in jumps, so that a live chart mostly stands still.
QRectF wholeRange(const studio::ChartData& data, Scale scale, double xLimit, bool skipsStart);

std::vector<AxisTick> ticksFor(double low, double high, int most, Scale scale);

} // namespace epochscope::ui
