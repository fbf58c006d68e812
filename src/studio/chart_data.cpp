#include "studio/chart_data.h"

#include "workflow/csv_writing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace epochscope::studio {
namespace {

double epochOf(const Snapshot& snapshot, std::uint64_t step) {
    return static_cast<double>(step) / static_cast<double>(snapshot.stepsInEpoch);
}

} // namespace

double measureScale(const Encoding& encoding) {
    return encoding.classifies() ? 100 : (encoding.targets.size() == 1 ? encoding.targets[0].deviation : 1);
}

ChartData chartData(const Snapshot& snapshot, const Encoding& encoding, Quantity quantity, Along along) {
    const auto x = [&](const auto& event) {
        return along == Along::Seconds ? event.seconds : epochOf(snapshot, event.step);
    };
    const auto y = [&](const Reading& reading) {
        return quantity == Quantity::Loss ? reading.loss : reading.measure * measureScale(encoding);
    };
    ChartData data;
    for (const HistoryPoint& point : snapshot.history.points) {
        data.training.append({x(point), y(point.training)});
        if (point.validation) {
            data.validation.append({x(point), y(*point.validation)});
        }
    }
    for (const Edit& edit : snapshot.history.edits) {
        const bool namesItself = edit.key == "device" || (edit.key == "weights" && edit.value != "typed");
        data.markers.push_back(
            {x(edit), QString::fromStdString(namesItself ? edit.value : edit.key + ' ' + edit.value)});
    }
    return data;
}

std::string historyCsv(const Snapshot& snapshot, const Encoding& encoding) {
    const double scale = encoding.classifies() ? 1 : measureScale(encoding);
    const auto cells = [&](const Reading& reading) {
        return fmt::format("{:.7g},{:.7g}", reading.loss, reading.measure * scale);
    };
    std::string csv =
        fmt::format("step,epoch,seconds,training_loss,training_{0},validation_loss,validation_{0},changes\n",
                    encoding.classifies() ? "accuracy" : "mae");
    auto edit = snapshot.history.edits.begin();
    for (const HistoryPoint& point : snapshot.history.points) {
        std::string changes;
        for (; edit != snapshot.history.edits.end() && edit->step < point.step; ++edit) {
            changes += fmt::format("{}{} {} after step {}", changes.empty() ? "" : "; ", edit->key,
                                   edit->value, edit->step);
        }
        csv += fmt::format("{},{:.7g},{:.7g},{},{},{}\n", point.step, epochOf(snapshot, point.step),
                           point.seconds, cells(point.training),
                           point.validation ? cells(*point.validation) : ",", csvCell(changes));
    }
    return csv;
}

QList<QPointF> thinned(const QList<QPointF>& points, int buckets) {
    if (points.size() <= 2 * qsizetype{buckets} + 2) {
        return points;
    }
    QList<QPointF> kept{points.front()};
    const qsizetype inner = points.size() - 2;
    for (qsizetype bucket = 0; bucket < buckets; ++bucket) {
        const auto [lowest, highest] =
            std::minmax_element(points.begin() + 1 + bucket * inner / buckets,
                                points.begin() + 1 + (bucket + 1) * inner / buckets,
                                [](QPointF a, QPointF b) { return a.y() < b.y(); });
        kept << *std::min(lowest, highest) << *std::max(lowest, highest);
    }
    return kept << points.back();
}

} // namespace epochscope::studio
