#include "training/run.h"

#include "network/initial_weights.h"
#include "training/metrics.h"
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

std::vector<Model*> modelsOf(std::span<const Run* const> runs) {
    std::vector<Model*> models(runs.size());
    std::ranges::transform(runs, models.begin(), [](const Run* run) { return &run->model(); });
    return models;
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

Run::Run(std::shared_ptr<const Dataset> dataset, Placed placed)
    : m_dataset(std::move(dataset)), m_placed(std::move(placed)), m_cadence(cadence()) {}

Run::Run(Backend& backend, const std::shared_ptr<const Dataset>& dataset, const Network& network,
         TrainingSettings settings, std::vector<float> firstWeights)
    : Run(dataset, std::move(place(backend, *dataset, network, {settings}).front())) {
    start(std::move(firstWeights));
    record(std::array{this}, true);
}

std::vector<Run> Run::flock(Backend& backend, const std::shared_ptr<const Dataset>& dataset,
                            const Network& network, std::vector<TrainingSettings> settings) {
    std::vector<Run> runs;
    std::vector<Run*> all;
    runs.reserve(settings.size());
    for (Placed& placed : place(backend, *dataset, network, std::move(settings))) {
        all.push_back(&runs.emplace_back(Run(dataset, std::move(placed))));
        runs.back().start({});
    }
    record(all, true);
    return runs;
}

void Run::start(std::vector<float> firstWeights) {
    if (firstWeights.empty()) {
        firstWeights = initialWeights(model().network(), settings().initialization, settings().seed);
        placeCentres(firstWeights, model().nodes().front(), *m_dataset, settings().seed);
    }
    model().load({.weights = std::move(firstWeights)});
}

std::vector<Run::Placed> Run::place(Backend& backend, const Dataset& dataset, const Network& network,
                                    std::vector<TrainingSettings> settings) {
    const Split& split = dataset.split;
    for (TrainingSettings& own : settings) {
        own.batch = std::min(own.batch, static_cast<unsigned>(split.training.size()));
    }
    auto models = backend.createFlock(network, settings);
    const auto weights = classWeightsFor(dataset, settings.front());
    const DeviceSamples all = backend.upload(dataset.samples);
    const DeviceSamples training = all.part(split.training);
    const DeviceSamples probe = all.part(spreadOf(split.training, maxProbeRows));
    const auto validation =
        split.validation.empty() ? std::nullopt : std::optional(all.part(split.validation));
    std::vector<Placed> placed;
    for (auto& model : models) {
        if (!weights.empty()) {
            model->setClassWeights(weights);
        }
        placed.push_back({std::move(model), training, probe, validation});
    }
    return placed;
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

void Run::advance(Flock flock, std::uint64_t maxSteps) {
    if (std::ranges::all_of(flock, &Run::isOver) || maxSteps == 0) {
        return;
    }
    Run& leader = *flock.front();
    const std::uint64_t first = leader.step();
    const std::uint64_t total = leader.totalSteps();
    const Cadence::Stop stop = leader.m_cadence.nextAfter(first);
    const Stopwatch clock;
    std::vector<double> shares(
        std::min({maxSteps, leader.m_bursts.steps(), stop.step - first, total - first}));
    for (std::size_t i = 0; i < shares.size(); ++i) {
        shares[i] = shareOfRate(leader.settings().schedule, first + i, total);
    }
    const auto scores = Model::train(modelsOf(flock), leader.m_placed.training, shares);
    const double seconds = clock.seconds();
    leader.m_bursts.record(shares.size(), seconds);
    for (std::size_t seat = 0; seat < flock.size(); ++seat) {
        flock[seat]->m_seconds += seconds;
        flock[seat]->m_secondsInSteps += seconds;
        flock[seat]->addScores(scores[seat]);
    }
    leader.considerSpecializing();
    if (leader.step() == stop.step || leader.step() == total) {
        record(flock, stop.validates || leader.step() == total);
    }
}

void Run::addScores(std::span<const Score> scores) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!std::isfinite(scores[i].lossSum) && !diverged()) {
            fail(step() - scores.size() + i + 1);
        }
        m_sinceLastPoint += scores[i];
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

std::vector<HistoryPoint> Run::measure(std::span<const Run* const> flock, bool validates, bool exact) {
    const Run& leader = *flock.front();
    // A large set is not scored again: the batches' own scores stand in for it.
    exact = exact || leader.m_sinceLastPoint.rows == 0 || leader.isCheapToScore();
    validates = validates && leader.m_placed.validation;
    const auto models = modelsOf(flock);
    const auto training = exact ? Model::evaluate(models, leader.m_placed.probe) : std::vector<Score>();
    const auto validation =
        validates ? Model::evaluate(models, *leader.m_placed.validation) : std::vector<Score>();
    std::vector<HistoryPoint> points(flock.size());
    for (std::size_t seat = 0; seat < flock.size(); ++seat) {
        const Run& run = *flock[seat];
        points[seat] = {run.step(), run.m_seconds, readingOf(exact ? training[seat] : run.m_sinceLastPoint),
                        validates ? std::optional(readingOf(validation[seat])) : std::nullopt};
    }
    return points;
}

void Run::record(Flock flock, bool validates) {
    const Stopwatch clock;
    const auto points = measure(flock, validates);
    for (std::size_t seat = 0; seat < flock.size(); ++seat) {
        flock[seat]->record(points[seat]);
    }
    const double seconds = clock.seconds();
    for (Run* run : flock) {
        run->m_seconds += seconds;
    }
}

void Run::record(const HistoryPoint& point) {
    m_sinceLastPoint = {};
    if (diverged()) {
        return;
    }
    // The last step's update is not yet in any batch's score.
    if (isFinite(point) && (step() < totalSteps() || point.validation || isFinite(measure(false)))) {
        m_history.points.push_back(point);
        if (point.validation && step() > 0) {
            keepBest(*point.validation);
        }
    } else {
        fail(step());
    }
}

void Run::keepBest(const Reading& validation) {
    m_wentBack = false;
    const bool classifies = model().network().classifies;
    // Accuracy is no guide where rare classes are meant to count as much as common ones.
    if (settings().keep == Keep::Last || (classifies && settings().classWeights == ClassWeights::Balanced)) {
        m_best.reset();
        return;
    }
    if (!m_best || errorOf(validation, classifies) <= errorOf(m_best->validation, classifies)) {
        m_best = {step(), validation};
        model().setAside();
    } else if (step() == totalSteps()) {
        ModelState best = model().savedAside();
        best.step = step();
        m_wentBack = true;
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
    Placed moved = std::move(place(backend, *m_dataset, model().network(), {settings}).front());
    if (m_best) {
        moved.model->load(model().savedAside());
        moved.model->setAside();
    }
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

RunState Run::state() const {
    return {m_history,
            model().save(),
            m_switches,
            {m_seconds, m_sinceLastPoint, m_best, keptStep().has_value()},
            m_best ? model().savedAside() : ModelState()};
}

void Run::restore(const RunState& state) {
    if (state.bookmark.best) {
        model().load(state.bestModel);
        model().setAside();
    }
    model().load(state.model);
    m_switches = state.switches;
    model().freeze(m_switches.frozenLayers);
    m_history = state.history;
    m_seconds = state.bookmark.seconds;
    m_sinceLastPoint = state.bookmark.sinceLastPoint;
    m_best = state.bookmark.best;
    m_wentBack = m_best && state.bookmark.wentBack;
    m_failure.clear();
    if (m_history.points.empty()) {
        remeasure();
    }
}

} // namespace epochscope
