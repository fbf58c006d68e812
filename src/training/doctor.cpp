#include "training/doctor.h"

#include "network/initial_weights.h"
#include "training/judgement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

double inTwoDigits(double value) {
    const double unit = std::pow(10, 1 - std::floor(std::log10(value)));
    return unit >= 1 ? std::round(value * unit) / unit : std::round(value);
}

/// The last quarter of a history, but at least two points.
std::span<const HistoryPoint> latestOf(const History& history) {
    return std::span(history.points)
        .last(std::min(std::max<std::size_t>(history.points.size() / 4, 2), history.points.size()));
}

double plainErrorOf(const Dataset& dataset) {
    const auto answer = plainAnswer(dataset);
    if (dataset.encoding.classifies()) {
        return 1 - std::ranges::max(answer);
    }
    const Rows rows = spreadOf(dataset.split.training, 2000);
    double sum = 0;
    for (const std::uint32_t row : rows) {
        for (unsigned i = 0; i < answer.size(); ++i) {
            sum += std::abs(dataset.samples->target(row, i) - answer[i]);
        }
    }
    return sum / static_cast<double>(rows.size() * answer.size());
}

} // namespace

std::optional<Diagnosis> Doctor::examine() {
    const TrainingSettings& settings = m_run.settings();
    if (m_run.diverged()) {
        return m_run.step() == 0
                   ? std::nullopt
                   : std::optional(withRate(Ailment::Divergence,
                                            "The run diverged: its steps overshot further each time, until "
                                            "the loss was no longer a number.",
                                            std::min(settings.rate / 10, defaultRate(settings.optimizer))));
    }
    const auto& points = m_run.history().points;
    // A run needs some time to show what it is, and one that is changed by hand is not meant to be healthy.
    const bool isYoung =
        m_run.step() * 5 < m_run.totalSteps() && (m_run.step() < 20'000 || points.size() < 40);
    if (isYoung || points.size() < 2 || m_run.switches() != Switches{} || settings.rate == 0) {
        return std::nullopt;
    }
    m_plainError = m_plainError ? m_plainError : plainErrorOf(m_run.dataset());
    const double shareLeft = errorIn(points.back().training) / std::max(*m_plainError, 1e-9);
    const bool isPoor = shareLeft > (m_run.isOver() ? 0.25 : 0.8);

    std::optional<Diagnosis> found;
    if (isPoor) {
        const Census census =
            takeCensus(m_run, (m_probe ? *m_probe : m_probe.emplace(m_backend, m_run)).trace());
        for (const auto& look :
             {lookAtSwings(), lookAtGradients(census), lookAtNeurons(census), lookAtHeadway()}) {
            found = found ? found : look;
        }
    }
    found = found ? found : lookAtValidation();
    // Going back to the best weights has cured overfitting, so those are what must beat a baseline.
    if (const auto beaten = found && found->ailment == Ailment::Overfitting && m_run.keptStep()
                                ? lookAtBaselines()
                                : std::nullopt) {
        return beaten;
    }
    found = found || !isPoor || !m_run.isOver() ? found : lookAtSize(shareLeft);
    return found || !m_run.isOver() ? found : lookAtBaselines();
}

double Doctor::errorIn(const Reading& reading) const {
    return errorOf(reading, m_run.model().network().classifies);
}

Diagnosis Doctor::diagnosis(Ailment ailment, std::string finding, std::string remedy) const {
    const auto& layers = m_run.model().network().layers;
    return {
        ailment, std::move(finding), std::move(remedy), {layers.begin(), layers.end() - 1}, m_run.settings()};
}

Diagnosis Doctor::withRate(Ailment ailment, std::string finding, double rate) const {
    Diagnosis found =
        diagnosis(ailment, std::move(finding), fmt::format("Try a rate of {:g}", inTwoDigits(rate)));
    found.training.rate = inTwoDigits(rate);
    return found;
}

double Doctor::travel() const {
    const auto first =
        initialWeights(m_run.model().network(), m_run.settings().initialization, m_run.settings().seed);
    const auto now = m_run.model().weights();
    double moved = 0;
    double size = 0;
    for (const Node& node : m_run.model().nodes()) {
        for (std::size_t i = node.firstWeight; node.decays() && i < node.firstWeight + node.weightCount();
             ++i) {
            moved += std::pow(now[i] - first[i], 2);
            size += std::pow(first[i], 2);
        }
    }
    return size > 0 ? std::sqrt(moved / size) : 1;
}

std::optional<Diagnosis> Doctor::lookAtSwings() const {
    const TrainingSettings& settings = m_run.settings();
    const double usual = defaultRate(settings.optimizer);
    const auto latest = latestOf(m_run.history());
    double level = latest.front().training.loss;
    double rises = 0;
    for (std::size_t i = 1; i < latest.size(); ++i) {
        level += latest[i].training.loss;
        rises += std::max(latest[i].training.loss - latest[i - 1].training.loss, 0.0);
    }
    const bool swings = rises > 0.08 * level || level > 1.2 * static_cast<double>(latest.size()) *
                                                            m_run.history().points.front().training.loss;
    if (settings.rate <= 2 * usual || settings.loss == Loss::Perceptron ||
        !(swings || (settings.rate > 20 * usual && travel() > 10))) {
        return std::nullopt;
    }
    return withRate(Ailment::RateTooHigh,
                    swings ? "The rate is too high: the error jumps about instead of falling."
                           : fmt::format("The rate is too high: it has thrown the weights {:.0f} times their "
                                         "own size away, and the error is stuck.",
                                         travel()),
                    std::min(settings.rate / 10, 5 * usual));
}

std::optional<Diagnosis> Doctor::lookAtGradients(const Census& census) const {
    const LayerCensus& largest = *std::ranges::max_element(census.layers, {}, &LayerCensus::gradientSize);
    const LayerCensus& first = census.layers.front();
    const std::string name =
        &largest == &census.layers.back() ? "the output layer" : fmt::format("layer {}", largest.layer + 1);
    std::optional<Diagnosis> found;
    if (largest.gradientSize > 30 && m_run.settings().clip == 0) {
        found = diagnosis(
            Ailment::ExplodingGradients,
            fmt::format("The gradients explode: in {} they are about {:.2g}, where 1 is already large.", name,
                        largest.gradientSize),
            "Clip, and start automatically");
        found->training.clip = 1;
    } else if (census.layers.size() > 3 && first.gradientSize > 0 &&
               first.gradientSize * 300 < largest.gradientSize) {
        const double ratio = largest.gradientSize / first.gradientSize;
        found = diagnosis(
            Ailment::VanishingGradients,
            fmt::format("The gradients vanish: those of the first layer are {} times smaller than those of "
                        "{}, so it hardly learns.",
                        ratio < 1e6 ? fmt::format("{:.0f}", inTwoDigits(ratio)) : "over a million", name),
            "Use leaky ReLU");
        setActivations(found->hidden, Activation::LeakyRelu);
    }
    if (found) {
        found->training.initialization = Initialization::Automatic;
    }
    return found;
}

std::optional<Diagnosis> Doctor::lookAtNeurons(const Census& census) const {
    for (const LayerCensus& layer : census.layers) {
        const bool areDead = layer.dead * 5 >= layer.units * 3;
        if (areDead || layer.saturated * 5 >= layer.units * 3) {
            Diagnosis found =
                areDead ? diagnosis(Ailment::DeadNeurons,
                                    fmt::format("In layer {}, {} of {} neurons are dead: no sample makes "
                                                "them answer, so they cannot learn.",
                                                layer.layer + 1, layer.dead, layer.units),
                                    "Use leaky ReLU")
                        : diagnosis(Ailment::SaturatedNeurons,
                                    fmt::format("In layer {}, {} of {} neurons are saturated: they sit on a "
                                                "flat end of their activation, so they hardly learn.",
                                                layer.layer + 1, layer.saturated, layer.units),
                                    "Use leaky ReLU");
            setActivations(found.hidden, Activation::LeakyRelu);
            found.training.initialization = Initialization::Automatic;
            return found;
        }
    }
    return std::nullopt;
}

std::optional<Diagnosis> Doctor::lookAtHeadway() const {
    const TrainingSettings& settings = m_run.settings();
    // Weights that it went back to had only come part of the way.
    const double inAll = travel() * static_cast<double>(m_run.totalSteps()) /
                         static_cast<double>(m_run.keptStep().value_or(m_run.step()));
    if (inAll > 0.25 || settings.rate >= defaultRate(settings.optimizer)) {
        return std::nullopt;
    }
    return withRate(
        Ailment::RateTooLow,
        fmt::format("The rate is too low: the whole run moves the weights by only {:.2g}% of their size.",
                    100 * inAll),
        std::max(10 * settings.rate, defaultRate(settings.optimizer)));
}

std::optional<Diagnosis> Doctor::lookAtValidation() const {
    auto points = m_run.history().points;
    std::erase_if(points, [](const HistoryPoint& point) { return !point.validation; });
    if (points.size() < 8) {
        return std::nullopt;
    }
    const HistoryPoint& best = *std::ranges::min_element(
        points, {}, [](const HistoryPoint& point) { return point.validation->loss; });
    const double bestError = errorIn(*best.validation);
    // On few samples, one or two more mistakes are chance.
    const double chance =
        m_run.model().network().classifies ? 2.5 / m_run.validationPart()->count() : 0.05 * bestError;
    const auto isOverfit = [&](const HistoryPoint& point) {
        return point.validation->loss > 1.3 * best.validation->loss &&
               point.training.loss < 0.7 * best.training.loss &&
               errorIn(*point.validation) >
                   std::max({bestError + chance, 2 * errorIn(point.training), 0.15 * m_plainError.value()});
    };
    if (!std::ranges::all_of(std::span(points).last(4), isOverfit)) {
        return std::nullopt;
    }
    const bool keepsBest = m_run.settings().keep == Keep::Best;
    Diagnosis found =
        diagnosis(Ailment::Overfitting,
                  fmt::format("It has been overfitting since epoch {}: the error on the training samples "
                              "falls, while that on the validation samples rises{}.",
                              std::max<std::uint64_t>(best.step / m_run.stepsInEpoch(), 1),
                              m_run.keptStep() ? ", so earlier weights are kept" : ""),
                  keepsBest ? "Add more L2" : "Add L2, and keep the best");
    TrainingSettings& training = found.training;
    training.l2 = std::min(
        inTwoDigits(std::max(4 * training.l2, training.optimizer == Optimizer::AdamW ? 0.3 : 0.003)), 100.0);
    training.keep = Keep::Best;
    return found;
}

std::optional<Diagnosis> Doctor::lookAtSize(double shareLeft) const {
    const Network& network = m_run.model().network();
    const HistoryPoint& last = m_run.history().points.back();
    const auto isTiny = [](const Layer& layer) { return layer.kind == LayerKind::Dense && layer.units <= 4; };
    const auto hidden = std::span(network.layers).first(network.layers.size() - 1);
    const bool bends = std::ranges::any_of(
        hidden, [](const Layer& layer) { return layer.units > 0 && layer.activation != Activation::Linear; });
    // What a roomy network leaves is more likely noise, which no size mends.
    if (shareLeft < 0.4 || network.replicates || (bends && std::ranges::none_of(hidden, isTiny)) ||
        (last.validation && errorIn(*last.validation) > 1.5 * errorIn(last.training))) {
        return std::nullopt;
    }
    Diagnosis found =
        diagnosis(Ailment::Underfitting,
                  fmt::format("It underfits: even on the training samples it keeps {:.0f}% of the error of a "
                              "blind guess, and the network is too simple to do better.",
                              100 * shareLeft),
                  "Make the network larger");
    found.hidden = bends ? found.hidden : std::vector<Layer>{{32}, {32}};
    for (Layer& layer : found.hidden) {
        layer.units = layer.kind == LayerKind::Dense ? std::max(layer.units, 32U) : layer.units;
    }
    return found;
}

std::optional<Diagnosis> Doctor::lookAtBaselines() {
    const Network& network = m_run.model().network();
    const auto& validation = m_run.validationPart();
    if (!validation || network.replicates || network.layers.size() == 1) {
        return std::nullopt;
    }
    const auto errorInMetrics = [](const Metrics& metrics) {
        return metrics.accuracy ? 1 - *metrics.accuracy : metrics.meanAbsoluteError.value();
    };
    const Metrics own = measureMetrics(m_run.model(), *validation, m_run.dataset().encoding);
    m_plain = m_plain ? m_plain : plainBaseline(m_run.dataset());
    if (errorInMetrics(own) < 0.25 * errorInMetrics(m_plain->metrics)) {
        return std::nullopt;
    }
    m_linear = m_linear ? m_linear : linearBaseline(m_backend, m_run);
    const bool losesToLinear = errorInMetrics(own) >= errorInMetrics(m_linear->metrics);
    if (!losesToLinear && errorInMetrics(own) < 0.98 * errorInMetrics(m_plain->metrics)) {
        return std::nullopt;
    }
    const Baseline& rival =
        errorInMetrics(m_linear->metrics) < errorInMetrics(m_plain->metrics) ? *m_linear : *m_plain;
    Diagnosis found =
        diagnosis(Ailment::NoBetterThanBaseline,
                  fmt::format("It is no better than {}: its {} on the validation samples is {}, against {}.",
                              rival.name, network.classifies ? "accuracy" : "mean error", figureText(own),
                              figureText(rival.metrics)),
                  "Use the linear model");
    found.hidden.clear();
    found.training = linearSettings(m_run);
    return found;
}

} // namespace epochscope
