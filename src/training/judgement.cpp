#include "training/judgement.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace epochscope {
namespace {

using enum Series::Style;

/// How sure the model was of something, and whether that was so.
struct Claim {
    double sureness;
    bool isTrue;
};

Plot unitPlot(const char* title, const char* across, const char* up) {
    return {Plot::Kind::Curves, title, across, up, Plot::Ruler::FromZero, Plot::Ruler::FromZero};
}

void addClassCurves(const std::string& name, std::vector<Claim> claims, Plot& roc, Plot& precision) {
    const auto trues = static_cast<double>(std::ranges::count(claims, true, &Claim::isTrue));
    const double falses = static_cast<double>(claims.size()) - trues;
    if (trues == 0 || falses == 0) {
        return;
    }
    std::ranges::sort(claims, std::greater{}, &Claim::sureness);
    Series rates{{}, Line, {{0, 0}}};
    Series precisions;
    std::array<double, 2> last{};
    double found = 0;
    double area = 0;
    double meanPrecision = 0;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        found += claims[i].isTrue ? 1 : 0;
        // No threshold can part claims that are equally sure.
        if (i + 1 < claims.size() && claims[i + 1].sureness == claims[i].sureness) {
            continue;
        }
        const auto flagged = static_cast<double>(i + 1);
        const std::array now{(flagged - found) / falses, found / trues};
        area += (now[0] - last[0]) * (now[1] + last[1]) / 2;
        meanPrecision += (now[1] - last[1]) * found / flagged;
        last = now;
        constexpr double finest = 0.004;
        if (now[0] + now[1] > rates.points.back()[0] + rates.points.back()[1] + finest ||
            i + 1 == claims.size()) {
            rates.points.push_back(now);
            precisions.points.push_back({now[1], found / flagged});
        }
    }
    precisions.points.insert(precisions.points.begin(), {0, precisions.points.front()[1]});
    rates.name = fmt::format("{:.16}: {:.3f}", name, area);
    precisions.name = fmt::format("{:.16}: {:.3f}", name, meanPrecision);
    roc.series.push_back(std::move(rates));
    precision.series.push_back(std::move(precisions));
}

Plot calibrationOf(const std::vector<Claim>& claims, bool isOfAnswer) {
    constexpr std::size_t bins = 10;
    std::array<std::array<double, 3>, bins> sums{};
    for (const Claim& claim : claims) {
        auto& [count, sureness, trues] =
            sums.at(std::min(static_cast<std::size_t>(claim.sureness * bins), bins - 1));
        ++count;
        sureness += claim.sureness;
        trues += claim.isTrue ? 1 : 0;
    }
    Plot plot = unitPlot("Calibration", isOfAnswer ? "how sure it was" : "probability given",
                         "how often that was so");
    plot.series = {{{}, Guide, {{0, 0}, {1, 1}}}, {{}, LineWithDots}};
    for (const auto& [count, sureness, trues] : sums) {
        // A share of one or two samples is only noise.
        if (count >= std::min(5.0, static_cast<double>(claims.size()) / 10) && count > 0) {
            plot.series[1].points.push_back({sureness / count, trues / count});
        }
    }
    return plot;
}

void judgeClasses(const Run& run, const DeviceSamples& data, const std::vector<std::string>& names,
                  Judgement& judgement) {
    const std::size_t count = names.size();
    std::vector<std::array<double, 2>> answered(count); // All, and rightly.
    std::vector<Claim> ofAnswers;
    judgement.classes.resize(count);
    forEachAnswer(run.model(), data, [&](std::uint32_t row, auto answers) {
        const auto truth = static_cast<unsigned>(data.samples().target(row));
        const unsigned answer = classOf(answers);
        ++judgement.classes[truth].samples;
        ++answered[answer][0];
        answered[answer][1] += answer == truth ? 1 : 0;
        ofAnswers.push_back({probabilitiesOf(answers)[answer], answer == truth});
    });
    for (std::size_t label = 0; label < count; ++label) {
        ClassScore& score = judgement.classes[label];
        const auto [all, rightly] = answered[label];
        score.precision = all > 0 ? std::optional(rightly / all) : std::nullopt;
        score.recall = score.samples > 0 ? std::optional(rightly / score.samples) : std::nullopt;
    }

    // Of two classes the second gets the curves, and of many those that are found least often.
    std::vector<std::size_t> shown(count == 2 ? 1 : count);
    std::iota(shown.begin(), shown.end(), count == 2 ? 1 : 0);
    std::ranges::stable_sort(shown, {},
                             [&](std::size_t label) { return judgement.classes[label].recall.value_or(2); });
    shown.resize(std::min(shown.size(), Judgement::mostCurves));
    std::ranges::sort(shown);
    std::vector<std::vector<Claim>> claims(shown.size());
    forEachAnswer(run.model(), data, [&](std::uint32_t row, auto answers) {
        const auto probabilities = probabilitiesOf(answers);
        for (std::size_t i = 0; i < shown.size(); ++i) {
            claims[i].push_back(
                {probabilities[shown[i]], static_cast<std::size_t>(data.samples().target(row)) == shown[i]});
        }
    });
    Plot roc = unitPlot("ROC, and its area", "share of false alarms", "share found");
    Plot precision = unitPlot("Precision, and its mean", "recall", "precision");
    for (std::size_t i = 0; i < shown.size(); ++i) {
        addClassCurves(names[shown[i]], claims[i], roc, precision);
    }
    // Of two classes only the second is drawn, in the colour that it has elsewhere.
    if (count == 2 && !roc.series.empty()) {
        roc.series.front().color = precision.series.front().color = shown.front();
    }
    roc.series.push_back({{}, Guide, {{0, 0}, {1, 1}}});
    judgement.curves = {roc, precision, calibrationOf(count == 2 ? claims[0] : ofAnswers, count > 2)};
}

void judgeQuantities(const Run& run, const DeviceSamples& data, Judgement& judgement) {
    constexpr std::size_t mostPoints = 1500;
    const Encoding& encoding = run.dataset().encoding;
    const std::size_t targets = encoding.targets.size();
    // Targets of different units can share a chart only once they are standardised.
    const bool hasOneUnit = targets == 1 || !encoding.imageShape.empty();
    const std::string unit =
        hasOneUnit ? (targets == 1 ? encoding.targets[0].name : "value") : "value, standardised";
    const bool namesEach = targets > 1 && targets <= Judgement::mostCurves;
    Plot fit{Plot::Kind::Curves, "Predicted against actual", "actual " + unit,
             "predicted",        Plot::Ruler::Linear,        Plot::Ruler::Linear};
    for (std::size_t i = 0; i < (namesEach ? targets : 1); ++i) {
        fit.series.push_back({namesEach ? encoding.targets[i].name : "", Cloud});
    }
    Plot residuals = fit;
    residuals.title = "Residuals";
    residuals.xName = "predicted " + unit;
    residuals.yName = "actual minus predicted";
    std::size_t turn = 0;
    std::array range{HUGE_VAL, -HUGE_VAL};
    forEachAnswer(run.model(), data.part(spreadOf(data.rows(), mostPoints)),
                  [&](std::uint32_t row, auto answers) {
                      for (std::size_t series = 0; series < fit.series.size(); ++series) {
                          const auto i = static_cast<unsigned>(namesEach ? series : turn++ * 7919 % targets);
                          const auto shown = [&](float value) {
                              return hasOneUnit ? encoding.targets[i].decode(value) : value;
                          };
                          const double actual = shown(data.samples().target(row, i));
                          const double predicted = shown(answers[i]);
                          fit.series[series].points.push_back({actual, predicted});
                          residuals.series[series].points.push_back({predicted, actual - predicted});
                          range = {std::min(range[0], actual), std::max(range[1], actual)};
                      }
                  });
    fit.series.push_back({{}, Guide, {{range[0], range[0]}, {range[1], range[1]}}});
    residuals.series.push_back({{}, Guide, {{range[0], 0}, {range[1], 0}}});
    judgement.curves = {fit, residuals};
}

} // namespace

Judgement judge(const Run& run, const std::vector<std::string>& names, std::size_t most) {
    const DeviceSamples data = run.trainingPart().part(spreadOf(judgedRows(run.dataset()), most));
    Judgement judgement{measureMetrics(run.model(), data, run.dataset().encoding), data.count(), {}, {}};
    if (std::isfinite(judgement.metrics.loss)) {
        names.empty() ? judgeQuantities(run, data, judgement) : judgeClasses(run, data, names, judgement);
    }
    return judgement;
}

std::string figureText(const Metrics& metrics) {
    return metrics.accuracy ? fmt::format("{:.1f}%", 100 * *metrics.accuracy)
                            : fmt::format("{:.4g}", metrics.meanAbsoluteError.value());
}

Plot baselinePlot(const Metrics& network, const std::vector<Baseline>& baselines) {
    Plot plot{Plot::Kind::Bars, network.accuracy ? "Accuracy" : "Mean error"};
    const auto add = [&](const std::string& name, const Metrics& metrics) {
        const auto relative = metrics.errorOverDeviation;
        plot.entries.push_back(
            {name, figureText(metrics) + (relative ? fmt::format(" ({:.1f}% of σ)", 100 * *relative) : ""),
             metrics.accuracy.value_or(metrics.meanAbsoluteError.value_or(0))});
    };
    add("this network", network);
    for (auto baseline = baselines.rbegin(); baseline != baselines.rend(); ++baseline) {
        add(baseline->name, baseline->metrics);
    }
    return plot;
}

} // namespace epochscope
