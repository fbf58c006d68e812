#pragma once

#include "studio/snapshot.h"
#include "workflow/ticks.h"

#include <QList>
#include <QPointF>

// The arithmetic behind the charts.
namespace epochscope::studio {

class Experiments;

enum class Quantity : std::uint8_t { Loss, Measure };
enum class Along : std::uint8_t { Epochs, Seconds };

struct Marker {
    double x = 0;
    QString text;
    bool operator==(const Marker&) const = default;
};

/// Other runs: the middle of their validation curves, and the band around it if there are several.
struct Overlay {
    std::size_t color = 0;
    QList<QPointF> median;
    QList<QPointF> low;
    QList<QPointF> high;
    std::int64_t onlyRun = 0; ///< If it is one alone.
    bool operator==(const Overlay&) const = default;
};

struct ChartData {
    QList<QPointF> training;
    QList<QPointF> validation;
    std::vector<Marker> markers;               ///< Where a setting or the device changed.
    std::array<QList<QPointF>, 2> future = {}; ///< Of a run that is rewound: both curves to their old end.
    std::vector<Overlay> overlays = {};
    std::optional<double> keptAt = {}; ///< Where the weights come from, if the run went back to its best.
    bool operator==(const ChartData&) const = default;
};

/// Accuracy is in percent. The mean error is in the target's units if there is one target.
ChartData chartData(const Snapshot& snapshot, const Encoding& encoding, Quantity quantity, Along along);

std::vector<Overlay> overlaysOf(const Experiments& experiments, Quantity quantity, Along along);
/// The step at a place across a chart.
double stepAt(const Snapshot& snapshot, double x, Along along);

/// The history as CSV, with all its quantities.
std::string historyCsv(const Snapshot& snapshot, const Encoding& encoding);

/// At most two points for each of `buckets`, the lowest and highest, so that no spike is lost.
QList<QPointF> thinned(const QList<QPointF>& points, int buckets);

} // namespace epochscope::studio
