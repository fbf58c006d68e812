#include "experiments/effects.h"

#include <QString>

#include <algorithm>

namespace epochscope {
namespace {

Plot effectOf(const Comparison& comparison, const std::string& key) {
    std::vector<std::pair<std::string, double>> scores;
    bool areNumbers = key != "layers";
    for (const Contender& contender : comparison.contenders()) {
        const bool counts = comparison.isRivalOfBest(contender, key) &&
                            contender.hasRunItsCourse() == comparison.contenders().front().hasRunItsCourse();
        for (const RunSummary* run : counts ? contender.counted : std::vector<const RunSummary*>()) {
            scores.emplace_back(contender.settings.at(key), scoreOf(*run).value());
            bool isNumber = false;
            QString::fromStdString(scores.back().first).toDouble(&isNumber);
            areNumbers = areNumbers && isNumber;
        }
    }
    const auto numberOf = [](const std::string& text) { return QString::fromStdString(text).toDouble(); };
    std::ranges::stable_sort(scores, {}, [&](const auto& score) {
        return std::tuple(areNumbers ? numberOf(score.first) : 0, score.first.size(), score.first);
    });

    Plot plot{Plot::Kind::Curves,
              {},
              key,
              comparison.winner()->facts.classifies ? "validation accuracy, %" : "validation mean error",
              Plot::Ruler::Linear,
              Plot::Ruler::Linear};
    for (const auto& score : scores) {
        if (plot.places.empty() || plot.places.back() != score.first) {
            plot.places.push_back(score.first);
        }
    }
    // A few numbers read best by name, and those of a random sweep on an axis.
    const bool hasAxis = areNumbers && plot.places.size() > 6;
    Series runs{{}, Series::Style::Cloud};
    Series medians{{}, areNumbers ? Series::Style::LineWithDots : Series::Style::Dot};
    for (std::size_t place = 0; place < plot.places.size(); ++place) {
        const double x = hasAxis ? numberOf(plot.places[place]) : static_cast<double>(place);
        std::vector<double> own;
        for (const auto& [value, score] : scores) {
            if (value == plot.places[place]) {
                own.push_back(score);
                runs.points.push_back({x, score});
            }
        }
        medians.points.push_back({x, bandOf(own).median});
    }
    if (hasAxis) {
        const double least = medians.points.front()[0];
        plot.across = least > 0 && medians.points.back()[0] > 10 * least ? Plot::Ruler::Logarithmic
                                                                         : Plot::Ruler::Linear;
        plot.places.clear();
        medians.style = Series::Style::Cloud;
    }
    plot.series = {runs, medians};
    return plot;
}

} // namespace

std::vector<Plot> effectsOf(const Comparison& comparison) {
    std::vector<Plot> plots;
    for (const std::string& key :
         comparison.winner() != nullptr ? comparison.keys() : std::vector<std::string>()) {
        if (Plot plot = effectOf(comparison, key); key != "changes" && plot.series.back().points.size() > 1) {
            plots.push_back(std::move(plot));
        }
    }
    return plots;
}

std::vector<BandPoint> bandedCurveOf(std::span<const RunSummary* const> runs, bool isOfLoss) {
    // Folds may differ by a step in each epoch, so points are matched by their order.
    std::vector<BandPoint> curve;
    std::vector<std::vector<double>> values;
    for (const RunSummary* run : runs) {
        const bool validates = std::ranges::any_of(
            run->history.points, [](const HistoryPoint& point) { return point.validation.has_value(); });
        std::size_t place = 0;
        for (const HistoryPoint& point : run->history.points) {
            if (validates && !point.validation) {
                continue;
            }
            if (place == curve.size()) {
                curve.push_back(
                    {static_cast<double>(point.step) / static_cast<double>(run->facts.stepsInEpoch),
                     point.seconds,
                     {}});
                values.emplace_back();
            }
            const Reading reading = point.validation.value_or(point.training);
            values[place++].push_back(isOfLoss ? reading.loss : reading.measure * run->facts.measureScale);
        }
    }
    for (std::size_t i = 0; i < curve.size(); ++i) {
        curve[i].band = bandOf(values[i]);
    }
    return curve;
}

} // namespace epochscope
