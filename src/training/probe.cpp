#include "training/probe.h"

#include "training/rate_schedule.h"

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

/// The copy keeps five matrices for each tensor, so a large network gets a smaller batch.
TrainingSettings settingsOfCopy(const Run& run) {
    constexpr std::uint64_t mostValues = 8'000'000;
    std::uint64_t values = 0;
    for (const Node& node : run.model().nodes()) {
        values += node.in.count() + node.out.count();
    }
    TrainingSettings settings = run.settings();
    settings.precision = Precision::Fp32;
    settings.batch = std::min(
        settings.batch, static_cast<unsigned>(std::clamp<std::uint64_t>(mostValues / values, 16, 4096)));
    return settings;
}

std::vector<float> targetsOf(const Samples& samples, std::uint32_t row, const Network& network) {
    std::vector<float> targets = samples.targetsOf(row);
    if (network.classifies && network.outputs() > 1) {
        targets.assign(network.outputs(), 0);
        targets[static_cast<std::size_t>(samples.target(row))] = 1;
    }
    return targets;
}

} // namespace

Rows placesOfBatch(std::uint32_t rows, const TrainingSettings& settings, std::uint64_t step) {
    const std::uint64_t steps = stepsPerEpoch(rows, settings.batch);
    records::Burst burst{};
    burst.shuffles = 1;
    burst.seed = settings.seed;
    burst.set_rows = rows;
    burst.shuffle_side = counter::shuffle_side(rows);
    records::Pass pass{};
    pass.epoch = static_cast<unsigned>(step / steps);
    pass.position = static_cast<unsigned>(step % steps * settings.batch);
    pass.rows = std::min(settings.batch, rows - pass.position);
    Rows places(pass.rows);
    for (unsigned i = 0; i < pass.rows; ++i) {
        places[i] = records::place_in_set(&burst, &pass, i);
    }
    return places;
}

Probe::Probe(Backend& backend, const Run& run)
    : m_run(run), m_copy(backend.createModel(run.model().network(), settingsOfCopy(run), Schedule::Automatic,
                                             Use::Reading)),
      m_classWeights(classWeightsFor(run.dataset(), run.settings())), m_samples(run.trainingPart()) {
    if (!m_classWeights.empty()) {
        m_copy->setClassWeights(m_classWeights);
    }
}

double Probe::classWeightOf(std::uint32_t row) const {
    return m_classWeights.empty()
               ? 1
               : m_classWeights[static_cast<std::size_t>(m_samples.samples().targets[row])];
}

void Probe::takeStep(const ModelState& from, double rate) {
    m_copy->load(from);
    m_copy->train(m_samples, std::vector{rate});
}

StepTrace Probe::trace(std::optional<std::uint32_t> row) {
    StepTrace trace;
    trace.network = m_copy->network();
    trace.nodes = m_copy->nodes();
    trace.settings = settingsOfCopy(m_run);
    trace.frozenLayers = m_run.model().frozenLayers();
    trace.rate = rateAt(trace.settings, std::min(m_run.step(), m_run.totalSteps() - 1), m_run.totalSteps());
    trace.isRunsOwnBatch = trace.settings.batch == m_run.settings().batch;
    m_copy->retune(trace.settings);
    m_copy->freeze(trace.frozenLayers);

    m_samples = m_run.trainingPart();
    Rows rows = m_samples.rows();
    const Rows places = placesOfBatch(m_samples.count(), trace.settings, m_run.step());
    if (const auto wanted = std::ranges::find(rows, row); wanted != rows.end()) {
        const auto inBatch = std::ranges::find(places, wanted - rows.begin());
        if (inBatch == places.end()) {
            std::swap(*wanted, rows[places.front()]);
            m_samples = m_samples.part(rows);
            trace.isRunsOwnBatch = false;
        } else {
            trace.chosen = static_cast<unsigned>(inBatch - places.begin());
        }
    }
    for (const std::uint32_t place : places) {
        trace.batch.push_back(rows[place]);
    }
    trace.targets = targetsOf(m_samples.samples(), trace.batch[trace.chosen], trace.network);
    trace.classWeight = classWeightOf(trace.batch[trace.chosen]);

    trace.before = m_run.model().save();
    takeStep(trace.before, trace.rate);
    const auto count = static_cast<unsigned>(places.size());
    trace.loss = m_copy->rowLosses(count)[trace.chosen];
    trace.tensors = m_copy->readStep(trace.chosen, count);
    trace.gradient = m_copy->gradient();
    trace.after = m_copy->save();
    return trace;
}

Nudge Probe::nudge(const StepTrace& trace, std::uint64_t weight) {
    const auto lossWith = [&](float value) {
        ModelState state = trace.before;
        state.weights.at(weight) = value;
        takeStep(state, 0);
        const auto losses = m_copy->rowLosses(static_cast<unsigned>(trace.batch.size()));
        double sum = 0;
        for (std::size_t i = 0; i < losses.size(); ++i) {
            sum += losses[i] * classWeightOf(trace.batch[i]);
        }
        return sum / static_cast<double>(losses.size());
    };
    // Much less would drown in fp32's rounding, and much more would feel the curve.
    const float value = trace.before.weights.at(weight);
    const float by = std::abs(value) < 10 ? 0.01F : std::abs(value) / 1000;
    return {by, lossWith(value - by), lossWith(value + by)};
}

} // namespace epochscope
