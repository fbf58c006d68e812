#include "training/run.h"

#include "network/initial_weights.h"
#include "training/rate_schedule.h"

#include <fmt/core.h>

#include <cmath>

namespace epochscope {
namespace {

constexpr std::size_t maxProbeRows = 2048;

Reading readingOf(const Score& score) {
    return {score.loss(), score.measure()};
}

bool isFinite(const HistoryPoint& point) {
    return std::isfinite(point.training.loss) && (!point.validation || std::isfinite(point.validation->loss));
}

/// A first layer of radial functions starts with its centres on training samples.
void placeCentres(std::vector<float>& weights, const Node& first, const Dataset& dataset, unsigned seed) {
    const Rows& rows = dataset.split.training;
    const auto count = static_cast<unsigned>(rows.size());
    const unsigned key = counter::random_key(seed, counter::PURPOSE_CENTRES, 0);
    for (unsigned unit = 0; first.kind == NodeKind::Radial && unit < std::min(first.out.channels, count);
         ++unit) {
        const std::uint32_t row = rows[counter::shuffled(key, unit, count, counter::shuffle_side(count))];
        for (unsigned input = 0; input < first.fanIn(); ++input) {
            weights[first.weightAt(input, unit)] = dataset.samples->input(row, input);
        }
    }
}

} // namespace

std::vector<float> classWeightsFor(const Dataset& dataset, const TrainingSettings& settings) {
    if (!dataset.encoding.classifies() || settings.classWeights != ClassWeights::Balanced) {
        return {};
    }
    std::vector<float> weights(dataset.encoding.classes.size());
    std::vector<std::size_t> counts(weights.size());
    for (const std::uint32_t row : dataset.split.training) {
        ++counts[static_cast<std::size_t>(dataset.samples->targets[row])];
    }
    const double each =
        static_cast<double>(dataset.split.training.size()) / static_cast<double>(weights.size());
    std::ranges::transform(counts, weights.begin(), [&](std::size_t count) {
        return static_cast<float>(each / static_cast<double>(std::max<std::size_t>(count, 1)));
    });
    return weights;
}

Run::Run(Backend& backend, std::shared_ptr<const Dataset> dataset, const Network& network,
         TrainingSettings settings, std::vector<float> firstWeights)
    : m_dataset(std::move(dataset)), m_placed(place(backend, network, settings)), m_cadence(cadence()) {
    if (firstWeights.empty()) {
        firstWeights = initialWeights(network, settings.initialization, settings.seed);
        placeCentres(firstWeights, model().nodes().front(), *m_dataset, settings.seed);
    }
    model().load({.weights = std::move(firstWeights)});
    record(true);
}

Run::Placed Run::place(Backend& backend, const Network& network, TrainingSettings settings) const {
    const Split& split = m_dataset->split;
    settings.batch = std::min(settings.batch, static_cast<unsigned>(split.training.size()));
    auto model = backend.createModel(network, settings);
    if (const auto weights = classWeightsFor(*m_dataset, settings); !weights.empty()) {
        model->setClassWeights(weights);
    }
    const DeviceSamples all = backend.upload(m_dataset->samples);
    return {std::move(model), all.part(split.training), all.part(spreadOf(split.training, maxProbeRows)),
            split.validation.empty() ? std::nullopt : std::optional(all.part(split.validation))};
}

Cadence Run::cadence() const {
    return {stepsInEpoch(), m_placed.training.count(),
            m_placed.validation ? m_placed.validation->count() : 0};
}

std::uint64_t Run::stepsInEpoch() const {
    return stepsPerEpoch(m_placed.training.count(), settings().batch);
}

std::uint64_t Run::samplesSeen() const {
    return step() / stepsInEpoch() * m_placed.training.count() + step() % stepsInEpoch() * settings().batch;
}

void Run::advance(std::uint64_t maxSteps) {
    if (isOver() || maxSteps == 0) {
        return;
    }
    const std::uint64_t first = step();
    const std::uint64_t total = totalSteps();
    const Cadence::Stop stop = m_cadence.nextAfter(first);
    const Stopwatch clock;
    std::vector<double> rates(std::min({maxSteps, m_bursts.steps(), stop.step - first, total - first}));
    for (std::size_t i = 0; i < rates.size(); ++i) {
        rates[i] = rateAt(settings(), first + i, total);
    }
    const auto scores = model().train(m_placed.training, rates);
    m_bursts.record(rates.size(), clock.seconds());
    m_seconds += clock.seconds();
    considerSpecializing();

    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!std::isfinite(scores[i].lossSum)) {
            fail(first + i + 1);
            return;
        }
        m_sinceLastPoint += scores[i];
    }
    if (step() == stop.step || step() == total) {
        record(stop.validates || step() == total);
    }
}

void Run::considerSpecializing() {
    // A compiler takes a few seconds, which only a long run wins back.
    constexpr double worthLoading = 0.2;
    constexpr double worthBuilding = 4;
    const double secondsLeft = m_bursts.secondsPerStep() * static_cast<double>(totalSteps() - step());
    if (m_seconds > worthLoading / 10 && secondsLeft > worthLoading) {
        model().specialize(m_seconds > worthLoading && secondsLeft > worthBuilding ? Urgency::InBackground
                                                                                   : Urgency::IfCached);
    }
}

bool Run::isCheapToScore() const {
    constexpr std::uint64_t cheapWork = 8'000'000;
    return m_placed.probe.count() == m_placed.training.count() &&
           model().network().multiplyAdds() * m_dataset->samples->rows <= cheapWork;
}

HistoryPoint Run::score() const {
    return measure(true, true);
}

HistoryPoint Run::measure(bool validates, bool exact) const {
    // A large set is not scored again: the batches' own scores stand in for it.
    exact = exact || m_sinceLastPoint.rows == 0 || isCheapToScore();
    HistoryPoint point{
        step(), m_seconds, readingOf(exact ? model().evaluate(m_placed.probe) : m_sinceLastPoint), {}};
    if (validates && m_placed.validation) {
        point.validation = readingOf(model().evaluate(*m_placed.validation));
    }
    return point;
}

void Run::record(bool validates) {
    const Stopwatch clock;
    const HistoryPoint point = measure(validates);
    m_sinceLastPoint = {};
    // The last step's update is not yet in any batch's score.
    if (isFinite(point) && (step() < totalSteps() || point.validation || isFinite(measure(false)))) {
        m_history.points.push_back(point);
        if (point.validation && step() > 0) {
            keepBest(*point.validation);
        }
    } else {
        fail(step());
    }
    m_seconds += clock.seconds();
}

void Run::keepBest(const Reading& validation) {
    m_keptStep.reset();
    const bool classifies = model().network().classifies;
    // Accuracy is no guide where rare classes are meant to count as much as common ones.
    if (settings().keep == Keep::Last || (classifies && settings().classWeights == ClassWeights::Balanced)) {
        m_best.reset();
        return;
    }
    const auto errorOf = [&](const Reading& reading) {
        return classifies ? 1 - reading.measure : reading.measure;
    };
    if (!m_best || errorOf(validation) <= errorOf(m_best->first)) {
        m_best = {validation, model().save()};
    } else if (step() == totalSteps()) {
        ModelState best = m_best->second;
        m_keptStep = std::exchange(best.step, step());
        model().load(best);
    }
}

std::optional<HistoryPoint> Run::peek() {
    if (m_sinceLastPoint.rows == 0 || diverged()) {
        return std::nullopt;
    }
    const HistoryPoint point = measure(isCheapToScore());
    return isFinite(point) ? std::optional(point) : std::nullopt;
}

void Run::fail(std::uint64_t atStep) {
    m_failure = atStep == 0 ? "The loss is not a finite number even before training: the first weights make "
                              "the sums overflow. Use the automatic start, or fewer layers."
                            : fmt::format("The loss stopped being a finite number (NaN or infinity) at step "
                                          "{}, in epoch {}: the weights grew without bound. "
                                          "Lower the rate from {:g} to about {:g}, or turn on clipping.",
                                          atStep, (atStep - 1) / stepsInEpoch() + 1, settings().rate,
                                          settings().rate / 10);
}

void Run::markEdit(const std::string& key, const std::string& value) {
    if (step() > 0) {
        std::erase_if(m_history.edits,
                      [&](const Edit& edit) { return edit.step == step() && edit.key == key; });
        m_history.edits.push_back({step(), m_seconds, key, value});
    }
}

void Run::retune(const TrainingSettings& wanted) {
    const TrainingSettings before = settings();
    TrainingSettings after = before;
    for (const auto& setting : TrainingSettings::settings()) {
        if (setting.live) {
            setting.set(after, setting.get(wanted));
        }
    }
    model().retune(after);
    for (const auto& setting : TrainingSettings::settings()) {
        if (setting.get(before) != setting.get(after)) {
            markEdit(setting.key, setting.text(setting.get(after)));
        }
    }
}

void Run::replace(Backend& backend, const TrainingSettings& settings) {
    Placed moved = place(backend, model().network(), settings);
    moved.model->load(model().save());
    moved.model->freeze(m_switches.frozenLayers);
    m_placed = std::move(moved);
    m_cadence = cadence();
}

void Run::moveTo(Backend& backend) {
    replace(backend, settings());
    m_bursts = {};
    markEdit("device", backend.device().name);
}

void Run::restore(const ModelState& state, History history, Switches switches) {
    model().load(state);
    m_switches = std::move(switches);
    model().freeze(m_switches.frozenLayers);
    m_history = std::move(history);
    m_best.reset();
    m_seconds = m_history.points.empty() ? 0 : m_history.points.back().seconds;
    m_sinceLastPoint = {};
}

} // namespace epochscope
