// The changes that a person makes to a run while it goes on.
#include "training/run.h"

#include <fmt/core.h>

namespace epochscope {

void Run::markChangeByHand(const std::string& key, const std::string& value) {
    // One gesture is one mark, and the weights from before it are no longer the best of anything.
    constexpr double sameGesture = 1;
    const auto& edits = m_history.edits;
    if (edits.empty() || edits.back().key != key || edits.back().value != value ||
        m_sinceChangeByHand.seconds() > sameGesture) {
        m_history.edits.push_back({step(), m_seconds, key, value});
    }
    m_sinceChangeByHand.restart();
    ++m_changesByHand;
    m_best.reset();
    m_wentBack = false;
}

void Run::rewriteWeights(const std::map<std::uint64_t, float>& weights) {
    ModelState state = model().save();
    for (const auto& [place, weight] : std::exchange(m_switches.silencedWeights, {})) {
        state.weights.at(place) = weight;
    }
    for (const auto& [place, weight] : weights) {
        state.weights.at(place) = weight;
    }
    for (const Neuron neuron : m_switches.neuronsOff) {
        for (const auto& [place, weight] : silencingOf(model().nodes(), neuron)) {
            m_switches.silencedWeights.try_emplace(place, std::exchange(state.weights[place], weight));
            state.firstMoment[place] = 0;
        }
    }
    model().load(state);
}

void Run::setWeights(const std::map<std::uint64_t, float>& weights) {
    rewriteWeights(weights);
    markChangeByHand("weights", "typed");
}

void Run::switchNeuron(Neuron neuron, bool on) {
    if (silencingOf(model().nodes(), neuron).empty()) {
        throw InputError(
            "This neuron cannot be switched off: it is an output, or a residual block carries it on.");
    }
    on ? void(m_switches.neuronsOff.erase(neuron)) : void(m_switches.neuronsOff.insert(neuron));
    rewriteWeights({});
    markChangeByHand("weights", fmt::format("neuron {} of layer {} {}", neuron.unit + 1, neuron.layer + 1,
                                            on ? "on" : "off"));
}

void Run::setFrozen(std::size_t layer, bool frozen) {
    auto& layers = m_switches.frozenLayers;
    frozen ? void(layers.insert(layer)) : void(layers.erase(layer));
    model().freeze(layers);
    markChangeByHand("weights", fmt::format("layer {} {}", layer + 1, frozen ? "frozen" : "thawed"));
}

void Run::changeData(Backend& backend, std::shared_ptr<const Dataset> dataset, unsigned batch) {
    TrainingSettings wanted = settings();
    wanted.batch = batch;
    m_dataset = std::move(dataset);
    replace(backend, wanted);
    markChangeByHand("points", "changed");
}

void Run::remeasure() {
    std::erase_if(m_history.points, [&](const HistoryPoint& point) { return point.step == step(); });
    m_sinceLastPoint = {};
    record(std::array{this}, true);
}

} // namespace epochscope
