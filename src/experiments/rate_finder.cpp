#include "experiments/rate_finder.h"

#include "training/run.h"
#include "workflow/defaults.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace epochscope {

RateTrial findRate(Backend& backend, const Opened& opened, const Progress& progress) {
    constexpr std::array rates{1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2, 0.1, 0.3, 1.0, 3.0};
    if (!opened.dataset) {
        throw InputError("A Hopfield network has no learning rate.");
    }
    const Network network = networkOf(opened.design, opened.dataset->encoding);
    validate(network);
    TrainingSettings settings = opened.design.training;
    settings.schedule = RateSchedule::Constant;
    settings.keep = Keep::Last;
    const double affordable = 2e10 / static_cast<double>(network.multiplyAdds()) / settings.batch;
    auto steps = static_cast<std::uint64_t>(std::clamp(affordable, 20.0, 500.0));
    // A run that seemed long would have a program compiled for it.
    const auto rows = static_cast<std::uint32_t>(opened.dataset->split.training.size());
    settings.epochs =
        std::min(settings.epochs,
                 static_cast<unsigned>(steps / stepsPerEpoch(rows, std::min(settings.batch, rows)) + 1));
    const std::size_t seats = backend.seatsFor(network, settings, *opened.dataset->samples);

    const char* loss = opened.dataset->split.validation.empty() ? "training error" : "validation error";
    const auto lossOf = [](const HistoryPoint& point) {
        return point.validation.value_or(point.training).loss;
    };
    Series curve{{}, Series::Style::LineWithDots};
    double untrained = 0;
    for (std::size_t first = 0; first < rates.size(); first += seats) {
        std::vector all(std::min(seats, rates.size() - first), settings);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i].rate = rates.at(first + i);
        }
        auto runs = Run::flock(backend, opened.dataset, network, all);
        std::vector<Run*> flock(runs.size());
        std::ranges::transform(runs, flock.begin(), [](Run& run) { return &run; });
        untrained = lossOf(runs.front().score());
        steps = std::min(steps, runs.front().totalSteps());
        while (runs.front().step() < steps && !std::ranges::all_of(runs, &Run::isOver)) {
            Run::advance(flock, steps - runs.front().step());
            progress((static_cast<double>(first) +
                      static_cast<double>(runs.size() * runs.front().step()) / static_cast<double>(steps)) /
                     rates.size());
        }
        for (const Run& run : runs) {
            // Far above its start, a loss would only flatten the rest of the curve.
            if (const double reached = lossOf(run.score()); reached < 3 * untrained) {
                curve.points.push_back({run.settings().rate, reached});
            }
        }
    }

    RateTrial trial{
        {Plot::Kind::Curves,
         fmt::format("After {} steps at each rate", steps),
         "rate",
         loss,
         Plot::Ruler::FromZero,
         Plot::Ruler::Logarithmic,
         {curve,
          {"untrained", Series::Style::Guide, {{rates.front(), untrained}, {rates.back(), untrained}}}}},
        {},
        "No rate lowered the error in so few steps. Check the data and the first weights."};
    const auto best = std::ranges::min_element(curve.points, {}, [](const auto& point) { return point[1]; });
    if (best != curve.points.end() && (*best)[1] < untrained) {
        // A short run favours a bolder rate than a long one bears.
        trial.rate = (*(best == curve.points.begin() ? best : best - 1))[0];
        trial.plot.entries.push_back({"suggested", {}, *trial.rate});
        trial.finding = fmt::format("The error fell furthest at a rate of {:g}. For a whole run, try {:g}.",
                                    (*best)[0], *trial.rate);
    }
    return trial;
}

} // namespace epochscope
