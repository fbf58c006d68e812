#include "engine/model.h"

#include "engine/plan_runner.h"
#include "engine/specializer.h"
#include "opencl/device_error.h"

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

using namespace records;

/// 1 / (1 - decay^steps). The power is skipped once it no longer shows in a float.
double biasCorrection(double decay, std::uint64_t steps) {
    const auto count = static_cast<double>(steps);
    return count * (1 - decay) > 20 ? 1 : 1 / (1 - std::pow(decay, count));
}

Burst tuningOf(const Network& network, const TrainingSettings& settings, bool trains) {
    Burst burst{};
    burst.output_share = 1 / static_cast<float>(network.outputs());
    burst.shuffles = trains ? 1 : 0;
    burst.seed = settings.seed;
    burst.momentum = static_cast<float>(settings.momentum);
    burst.second_decay = static_cast<float>(secondMomentDecay(settings.optimizer));
    burst.epsilon = static_cast<float>(optimizerEpsilon);
    burst.l1 = static_cast<float>(settings.l1);
    burst.l2 = static_cast<float>(settings.l2);
    burst.clip = static_cast<float>(settings.clip);
    burst.augmentation = trains ? settings.augmentation() : Augmentation{};
    return burst;
}

std::vector<Pass> inferencePasses(const Workspace& space, std::uint32_t rows) {
    std::vector<Pass> passes;
    for (Pass pass{}; pass.position < rows; pass.position += pass.rows) {
        pass.rows = std::min(space.rows, rows - pass.position);
        passes.push_back(pass);
    }
    return passes;
}

} // namespace

struct Model::Aside {
    cl::Buffer state;
    std::uint64_t step = 0;
};

Model::Model(const Kernels& training, const Kernels& exact, Network network, const TrainingSettings& settings,
             Schedule schedule, Use use, Seat seat)
    : m_network(std::move(network)), m_settings(settings), m_aside(std::make_unique<Aside>()) {
    validate(m_network);
    validateSettings(m_settings);
    m_memory = std::make_unique<DeviceMemory>(training.queue,
                                              MemoryLayout(m_network, settings, training.variant, use), seat,
                                              seat.leader != nullptr ? seat.leader->m_memory.get() : nullptr);
    const auto runnerOf = [&](const Workspace& space) {
        return std::make_unique<PlanRunner>(exact, *m_memory, space, space.ops, Schedule::Launches);
    };
    const MemoryLayout& layout = m_memory->layout();
    m_inference = runnerOf(layout.inference);
    m_inspection = layout.inspection ? runnerOf(*layout.inspection) : nullptr;
    planTraining(training, schedule);
}

void Model::planTraining(const Kernels& kernels, Schedule schedule) {
    plan(kernels, m_memory->layout().trainingOps(m_settings, m_frozenLayers), schedule);
}

void Model::plan(const Kernels& kernels, PassOps ops, Schedule schedule) {
    m_training = std::make_unique<PlanRunner>(kernels, *m_memory, m_memory->layout().training, std::move(ops),
                                              schedule);
    m_specializer = std::make_unique<Specializer>(kernels, m_training->plan(), *m_memory);
}

Model::~Model() = default;

const std::vector<Node>& Model::nodes() const {
    return m_memory->layout().nodes;
}

const Variant& Model::variant() const {
    return m_specializer->general().variant;
}

Schedule Model::schedule() const {
    return m_training->plan().schedule;
}

void Model::retune(const TrainingSettings& settings) {
    validateSettings(settings);
    if (!m_settings.differsOnlyLive(settings)) {
        throw std::invalid_argument("Only live settings can change during a run.");
    }
    if (liveFlags(std::exchange(m_settings, settings)) != liveFlags(settings)) {
        planTraining(m_specializer->general(), schedule());
    }
}

void Model::freeze(std::set<std::size_t> layers) {
    if (std::exchange(m_frozenLayers, std::move(layers)) == m_frozenLayers) {
        return;
    }
    // A frozen layer's last gradient must not count in the norm for ever.
    if (m_memory->layout().storesGradient) {
        writeState(STATE_GRADIENT, {});
    }
    planTraining(m_specializer->general(), schedule());
}

void Model::setClassWeights(const std::vector<float>& weights) {
    if (m_memory->layout().classWeights == 0 || weights.size() != std::max(m_network.outputs(), 2U)) {
        throw std::invalid_argument("The class weights do not fit the network and its settings.");
    }
    m_memory->write(m_memory->layout().classWeights, std::as_bytes(std::span(weights)));
}

void Model::load(const ModelState& state) {
    writeState(STATE_WEIGHTS, state.weights);
    writeState(STATE_FIRST_MOMENT, state.firstMoment);
    writeState(STATE_SECOND_MOMENT, state.secondMoment);
    m_step = state.step;
}

ModelState Model::save() const {
    return {m_step, weights(), readState(STATE_FIRST_MOMENT), readState(STATE_SECOND_MOMENT)};
}

std::vector<float> Model::nodeWeights(std::size_t node, unsigned rows) const {
    std::vector<float> values(std::size_t{std::min(rows, nodes().at(node).weightRows())} *
                              nodes()[node].out.channels);
    if (!values.empty()) {
        m_memory->readMatrix(DeviceMemory::placingOf(m_memory->layout(), node), values);
    }
    return values;
}

void Model::setAside() {
    m_memory->copyStateTo(m_aside->state);
    m_aside->step = m_step;
}

ModelState Model::savedAside() const {
    const auto read = [&](StateArray array) { return m_memory->readArray(array, &m_aside->state); };
    return {m_aside->step, read(STATE_WEIGHTS), read(STATE_FIRST_MOMENT), read(STATE_SECOND_MOMENT)};
}

std::vector<float> Model::readState(StateArray array) const {
    return m_memory->readArray(array);
}

void Model::writeState(StateArray array, const std::vector<float>& values) {
    if (!values.empty() && values.size() != nodes().back().firstWeight + nodes().back().weightCount()) {
        throw std::invalid_argument("The weights belong to a network of another shape.");
    }
    m_memory->writeArray(array, values);
}

void Model::expectFit(const DeviceSamples& data, bool needsTargets) const {
    const Samples& samples = data.samples();
    const bool targetsFit = !samples.hasTargets() || samples.replicates != m_network.replicates
                                ? !needsTargets
                                : samples.targetWidth == (m_network.classifies ? 1 : m_network.outputs());
    if (samples.width != m_network.inputs || !targetsFit) {
        throw std::invalid_argument("The samples do not fit the network's inputs and outputs.");
    }
}

void Model::addPassesOfStep(std::vector<Pass>& passes, std::uint32_t rows, double rate) {
    const std::uint64_t steps = stepsPerEpoch(rows, m_settings.batch);
    const auto first = static_cast<unsigned>(m_step % steps * m_settings.batch);
    const unsigned end = std::min(first + m_settings.batch, rows);
    const bool adam = m_settings.optimizer >= Optimizer::Adam;

    Pass pass{};
    pass.epoch = static_cast<unsigned>(m_step++ / steps);
    pass.share = 1.0F / static_cast<float>(end - first);

    pass.rate = static_cast<float>(rate);
    pass.first_correction = adam ? static_cast<float>(biasCorrection(m_settings.momentum, m_step)) : 1;
    pass.second_correction =
        adam ? static_cast<float>(std::sqrt(biasCorrection(secondMomentDecay(m_settings.optimizer), m_step)))
             : 1;
    for (pass.position = first; pass.position < end; pass.position += pass.rows) {
        pass.rows = std::min(m_memory->layout().training.rows, end - pass.position);
        pass.opens_step = pass.position == first ? 1 : 0;
        pass.closes_step = pass.position + pass.rows == end ? 1 : 0;
        passes.push_back(pass);
    }
}

void Model::specialize(Urgency urgency) {
    m_specializer->request(urgency);
}

bool Model::isSpecialized() const {
    return m_training->isSpecialized();
}

bool Model::isCompiling() const {
    return m_specializer->general().builder->isBusy();
}

void Model::trySpecialized(const DeviceSamples& data, double rate) {
    auto kernels = m_specializer->take(*m_memory);
    if (kernels.launchers.empty()) {
        return;
    }
    const ModelState before = save();
    const auto rehearse = [&] {
        const double lossSum = takeSteps(data, std::vector(2, rate)).back().lossSum;
        return std::pair(lossSum, save());
    };
    const auto expected = rehearse();
    load(before);
    m_training->useKernels(std::move(kernels));
    try {
        if (rehearse() != expected) {
            m_training->useKernels({});
        }
    } catch (const DeviceError&) {
        m_training->useKernels({});
    }
    load(before);
}

void Model::prepareSteps(const DeviceSamples& data, double firstRate) {
    expectFit(data, true);
    // Steps at rate 0 would agree whatever the update did.
    if (firstRate > 0) {
        trySpecialized(data, firstRate);
    }
}

std::vector<Score> Model::train(const DeviceSamples& data, std::span<const double> rates) {
    prepareSteps(data, rates.empty() ? 0 : rates.front());
    return takeSteps(data, rates);
}

std::vector<std::vector<Score>> Model::train(Flock flock, const DeviceSamples& data,
                                             std::span<const double> shares) {
    Model& leader = *flock.front();
    leader.prepareSteps(data, shares.empty() ? 0 : leader.m_settings.rate * shares.front());
    return takeSteps(flock, data, shares, true);
}

std::vector<Score> Model::takeSteps(const DeviceSamples& data, std::span<const double> rates) {
    return std::move(takeSteps(std::array{this}, data, rates, false).front());
}

std::vector<std::vector<Score>> Model::takeSteps(Flock flock, const DeviceSamples& data,
                                                 std::span<const double> rates, bool areShares) {
    Model& leader = *flock.front();
    std::vector<Pass> passes;
    passes.reserve(rates.size());
    for (const double rate : rates) {
        leader.addPassesOfStep(passes, data.count(), rate);
    }
    std::vector<Burst> tunings;
    for (Model* model : flock) {
        model->m_step = leader.m_step;
        tunings.push_back(tuningOf(model->m_network, model->m_settings, true));
        tunings.back().rate = areShares ? static_cast<float>(model->m_settings.rate) : 1;
    }
    auto scores = leader.m_training->run(data, tunings, passes);
    for (std::size_t seat = 0; seat < scores.size() && passes.size() > rates.size(); ++seat) {
        const auto ofPasses = std::exchange(scores[seat], std::vector<Score>(rates.size()));
        for (std::size_t pass = 0, step = 0; pass < passes.size(); step += passes[pass++].closes_step) {
            scores[seat][step] += ofPasses[pass];
        }
    }
    return scores;
}

std::vector<StageTime> Model::profile(const DeviceSamples& data, double rate) {
    train(data, std::vector(2, rate));
    m_training->startTiming();
    train(data, std::vector(9, rate));
    return m_training->stopTiming();
}

LayerTiming Model::profileFirstLayer(const DeviceSamples& data) {
    // A whole step at a rate of 0 gathers the batch. Single steps after it find the batch where it was left.
    train(data, std::vector{0.0});
    const Workspace& space = m_memory->layout().training;
    PassOps alone;
    alone.rows = {space.ops.rows.front()};
    plan(m_specializer->general(), alone, Schedule::Launches);
    specialize(Urgency::Now);
    m_training->useKernels(m_specializer->take(*m_memory));
    LayerTiming timing{0, std::vector<float>(std::size_t{space.rows} * nodes().front().out.count())};
    const DeviceMemory::Placing outputs{space.values[1], nodes().front().out.count()};
    m_memory->writeMatrix(outputs, timing.outputs);
    m_training->startTiming();
    for (int i = 0; i < 15; ++i) {
        takeSteps(data, std::vector{0.0});
    }
    timing.microseconds = m_training->stopTiming().front().microseconds;
    m_memory->readMatrix(outputs, timing.outputs);
    return timing;
}

Score Model::evaluate(const DeviceSamples& data) {
    return evaluate(std::array{this}, data).front();
}

std::vector<Score> Model::evaluate(Flock flock, const DeviceSamples& data) {
    Model& leader = *flock.front();
    leader.expectFit(data, true);
    const std::vector tunings(flock.size(), tuningOf(leader.m_network, leader.m_settings, false));
    std::vector<Score> totals;
    for (const auto& scores :
         leader.m_inference->run(data, tunings, inferencePasses(leader.m_inference->space(), data.count()))) {
        totals.emplace_back();
        for (const Score& score : scores) {
            totals.back() += score;
        }
    }
    return totals;
}

std::vector<std::vector<float>> Model::infer(PlanRunner& runner, const DeviceSamples& data,
                                             std::size_t firstLayer) {
    expectFit(data, false);
    const Workspace& space = runner.space();
    std::vector<DeviceMemory::Placing> outputs(m_network.layers.size() - firstLayer);
    for (std::size_t i = 0; i < nodes().size(); ++i) {
        if (const Node& node = nodes()[i]; node.layer >= firstLayer) {
            outputs[node.layer - firstLayer] = {i + 1 == nodes().size() ? space.deltas.back()
                                                                        : space.values[i + 1],
                                                node.out.count(),
                                                {},
                                                space.tensors[i + 1].spacing()};
        }
    }
    std::vector<std::vector<float>> results(outputs.size());
    for (const Pass& pass : inferencePasses(space, data.count())) {
        runner.run(data, std::array{tuningOf(m_network, m_settings, false)}, std::span(&pass, 1));
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const std::size_t width = outputs[i].columns;
            results[i].resize(data.count() * width);
            m_memory->readMatrix(outputs[i],
                                 std::span(results[i]).subspan(pass.position * width, pass.rows * width));
        }
    }
    return results;
}

std::vector<float> Model::predict(const DeviceSamples& data) {
    return std::move(infer(*m_inference, data, m_network.layers.size() - 1).back());
}

std::vector<std::vector<float>> Model::activations(const DeviceSamples& data) {
    return infer(m_inspection ? *m_inspection : *m_inference, data, 0);
}

} // namespace epochscope
