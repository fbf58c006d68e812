#include "studio/chart_data.h"

#include "experiments/effects.h"
#include "studio/experiments.h"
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

ChartData chartData(const Snapshot& snapshot, const Encoding& encoding, Quantity quantity, Along along) {
    const auto x = [&](const auto& event) {
        return along == Along::Seconds ? event.seconds : epochOf(snapshot, event.step);
    };
    const auto y = [&](const Reading& reading) {
        return quantity == Quantity::Loss ? reading.loss : reading.measure * measureScale(encoding);
    };
    ChartData data;
    const auto addCurves = [&](const History& history, QList<QPointF>& training, QList<QPointF>& validation) {
        for (const HistoryPoint& point : history.points) {
            training.append({x(point), y(point.training)});
            if (point.validation) {
                validation.append({x(point), y(*point.validation)});
            }
        }
    };
    addCurves(snapshot.history, data.training, data.validation);
    if (snapshot.future) {
        addCurves(*snapshot.future, data.future[0], data.future[1]);
    }
    for (const Edit& edit : snapshot.history.edits) {
        const bool namesItself = edit.key == "device" || (edit.key == "weights" && edit.value != "typed");
        data.markers.push_back(
            {x(edit), QString::fromStdString(namesItself ? edit.value : edit.key + ' ' + edit.value)});
    }
    for (const HistoryPoint& point : snapshot.history.points) {
        if (snapshot.results && snapshot.results->keptEpoch == epochOf(snapshot, point.step)) {
            data.keptAt = data.markers.emplace_back(Marker{x(point), QObject::tr("kept")}).x;
        }
    }
    return data;
}

std::vector<Overlay> overlaysOf(const Experiments& experiments, Quantity quantity, Along along) {
    constexpr std::size_t mostPoints = 300;
    std::vector<Overlay> overlays;
    for (const Contender& contender : experiments.list()->comparison.contenders()) {
        const auto color = experiments.colorOf(contender);
        if (!color || !experiments.isWatched()) {
            continue;
        }
        const auto& runs = contender.counted.empty() ? contender.runs : contender.counted;
        const auto curve = bandedCurveOf(runs, quantity == Quantity::Loss);
        Overlay& overlay =
            overlays.emplace_back(Overlay{*color, {}, {}, {}, runs.size() == 1 ? runs.front()->number : 0});
        for (std::size_t i = 0, count = std::min(curve.size(), mostPoints); i < count; ++i) {
            const BandPoint& point = curve[i * (curve.size() - 1) / std::max<std::size_t>(count - 1, 1)];
            const double x = along == Along::Seconds ? point.seconds : point.epoch;
            overlay.median.append({x, point.band.median});
            if (runs.size() > 1) {
                overlay.low.append({x, point.band.low});
                overlay.high.append({x, point.band.high});
            }
        }
    }
    return overlays;
}

double stepAt(const Snapshot& snapshot, double x, Along along) {
    const auto& points = snapshot.future ? snapshot.future->points : snapshot.history.points;
    if (along == Along::Epochs || points.empty()) {
        return x * static_cast<double>(snapshot.stepsInEpoch);
    }
    return static_cast<double>(std::ranges::min(points, {}, [x](const HistoryPoint& point) {
                                   return std::abs(point.seconds - x);
                               }).step);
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
