#pragma once

#include "studio/snapshot.h"
#include "workflow/ticks.h"

#include <QList>
#include <QPointF>

// The arithmetic behind the charts.
namespace epochscope::studio {

enum class Quantity : std::uint8_t { Loss, Measure };
enum class Along : std::uint8_t { Epochs, Seconds };

struct Marker {
    double x = 0;
    QString text;
};

struct ChartData {
    QList<QPointF> training;
    QList<QPointF> validation;
    std::vector<Marker> markers; ///< Where a setting or the device changed.
};

/// Accuracy is in percent. The mean error is in the target's units if there is one target.
ChartData chartData(const Snapshot& snapshot, const Encoding& encoding, Quantity quantity, Along along);
double measureScale(const Encoding& encoding);

/// The history as CSV, with all its quantities.
std::string historyCsv(const Snapshot& snapshot, const Encoding& encoding);

/// At most two points for each of `buckets`, the lowest and highest, so that no spike is lost.
QList<QPointF> thinned(const QList<QPointF>& points, int buckets);

} // namespace epochscope::studio
