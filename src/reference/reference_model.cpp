#include "reference/reference_model.h"

#include "engine/model.h"
#include "reference/functions.h"
#include "samples/augmented_image.h"
#include "shared/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope::reference {
namespace {

std::vector<double> targetsOf(const Network& network, const Samples& samples, std::size_t row) {
    const auto stored = samples.targetsOf(row);
    if (!network.classifies || network.outputs() == 1) {
        return {stored.begin(), stored.end()};
    }
    std::vector<double> targets(network.outputs());
    targets.at(static_cast<std::size_t>(stored[0])) = 1;
    return targets;
}

double measureOf(const Network& network, const std::vector<double>& outputs,
                 const std::vector<double>& targets) {
    if (!network.classifies) {
        double errors = 0;
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            errors += std::abs(outputs[i] - targets[i]);
        }
        return errors / static_cast<double>(outputs.size());
    }
    if (outputs.size() == 1) {
        return (outputs[0] > 0) == (targets[0] > 0) ? 1 : 0;
    }
    return targets[static_cast<std::size_t>(std::ranges::max_element(outputs) - outputs.begin())];
}

} // namespace

Rows epochOrder(std::uint32_t rows, unsigned seed, unsigned epoch) {
    const unsigned key = counter::random_key(seed, counter::PURPOSE_SHUFFLE, epoch);
    const unsigned side = counter::shuffle_side(rows);
    Rows order(rows);
    for (unsigned i = 0; i < rows; ++i) {
        order[i] = counter::shuffled(key, i, rows, side);
    }
    return order;
}

template <class Real>
LoopModel<Real>::LoopModel(Network network, const TrainingSettings& settings,
                           const std::vector<float>& weights)
    : m_network(std::move(network)), m_nodes(nodesOf(m_network)), m_settings(settings),
      m_weights(weights.begin(), weights.end()), m_firstMoment(weights.size()),
      m_secondMoment(weights.size()) {}

template <class Real> BatchPlace LoopModel<Real>::nextPlace(const Samples& samples) const {
    const std::uint64_t steps = stepsPerEpoch(samples.rows, m_settings.batch);
    return {m_settings.seed, static_cast<unsigned>(m_step / steps),
            static_cast<unsigned>(m_step % steps * m_settings.batch)};
}

template <class Real>
Trace<Real> LoopModel<Real>::forward(const Samples& samples, std::span<const std::uint32_t> rows,
                                     bool trains) const {
    const BatchPlace place = nextPlace(samples);
    std::vector<int> sources(samples.width);
    std::iota(sources.begin(), sources.end(), 0);
    Values inputs;
    for (unsigned i = 0; i < rows.size(); ++i) {
        if (trains && m_network.inputShape().isImage()) {
            sources = augmentedSources(m_network.inputShape(), m_settings, place.epoch, place.position + i);
        }
        for (const int source : sources) {
            inputs.push_back(source == counter::ERASED ? 0 : samples.input(rows[i], source));
        }
    }
    BatchTrace trace(m_nodes, m_weights, std::move(inputs), trains ? std::optional(place) : std::nullopt);
    m_closestTie = std::min(m_closestTie, trace.closestTie());
    return trace;
}

template <class Real>
Score LoopModel<Real>::scoreOf(BatchTrace& trace, const Samples& samples, std::span<const std::uint32_t> rows,
                               Values* gradient) const {
    Score total;
    Values derivatives;
    auto first = trace.outputs().begin();
    for (const std::uint32_t row : rows) {
        const std::vector<double> outputs(first, first + m_network.outputs());
        first += m_network.outputs();
        const auto targets = targetsOf(m_network, samples, row);
        const RowLoss loss = lossOf(m_network.loss, outputs, targets);
        total += {loss.loss, measureOf(m_network, outputs, targets), 1};
        const double weight =
            m_classWeights.empty() ? 1 : m_classWeights.at(static_cast<std::size_t>(samples.target(row)));
        for (const double derivative : loss.derivatives) {
            derivatives.push_back(weight * derivative / static_cast<double>(rows.size()));
        }
    }
    if (gradient != nullptr) {
        *gradient = trace.gradient(std::move(derivatives));
    }
    return total;
}

template <class Real>
Score LoopModel<Real>::score(const Samples& samples, std::span<const std::uint32_t> rows,
                             Values* gradient) const {
    BatchTrace trace = forward(samples, rows, gradient != nullptr);
    return scoreOf(trace, samples, rows, gradient);
}

template <class Real>
Trace<Real> LoopModel<Real>::trace(const Samples& samples, std::span<const std::uint32_t> rows,
                                   Values& gradient) const {
    BatchTrace trace = forward(samples, rows, true);
    scoreOf(trace, samples, rows, &gradient);
    return trace;
}

template <class Real>
std::vector<double> LoopModel<Real>::predict(const Samples& samples, std::uint32_t row) const {
    const Values outputs = forward(samples, {&row, 1}, false).outputs();
    return answersOf(m_network.loss, {outputs.begin(), outputs.end()});
}

template <class Real> Score LoopModel<Real>::trainStep(const Samples& samples, double rate) {
    const BatchPlace place = nextPlace(samples);
    if (place.position == 0) {
        m_order = epochOrder(samples.rows, place.seed, place.epoch);
    }
    const auto batch =
        std::span(m_order).subspan(place.position, std::min(m_settings.batch, samples.rows - place.position));
    BatchTrace trace = forward(samples, batch, true);
    Values gradient;
    const Score result = scoreOf(trace, samples, batch, &gradient);
    trace.track(m_weights);
    ++m_step;
    update(std::move(gradient), rate);
    return result;
}

template <class Real> void LoopModel<Real>::update(Values gradient, double rate) {
    const auto step = static_cast<double>(m_step);
    const Real firstCorrection = 1 - std::pow(m_settings.momentum, step);
    const Real secondCorrection = 1 - std::pow(secondMomentDecay(m_settings.optimizer), step);
    const double norm =
        m_settings.clip == 0
            ? 0
            : std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
    const Real scale = m_settings.clip > 0 && norm > m_settings.clip ? m_settings.clip / norm : 1;
    for (const Node& node : m_nodes) {
        const std::size_t decayedEnd =
            node.firstWeight + (node.decays() ? std::size_t{node.fanIn()} * node.out.channels : 0);
        for (std::size_t i = node.firstWeight; i < node.firstWeight + node.weightCount(); ++i) {
            Real& weight = m_weights[i];
            Real pull = gradient[i] * scale;
            if (i < decayedEnd && (m_settings.l1 > 0 || m_settings.l2 > 0)) {
                pull += weight == 0 ? 0 : std::copysign(m_settings.l1, weight);
                if (m_settings.optimizer == Optimizer::AdamW) {
                    weight *= 1 - rate * m_settings.l2;
                } else {
                    pull += m_settings.l2 * weight;
                }
            }
            weight -= static_cast<Real>(rate) * direction(i, pull, firstCorrection, secondCorrection);
        }
    }
}

template <class Real>
Real LoopModel<Real>::direction(std::size_t weight, Real gradient, Real firstCorrection,
                                Real secondCorrection) {
    Real& first = m_firstMoment[weight];
    Real& second = m_secondMoment[weight];
    const Real momentum = m_settings.momentum;
    if (m_settings.optimizer == Optimizer::Sgd || m_settings.optimizer == Optimizer::Nesterov) {
        first = momentum * first + gradient;
        return m_settings.optimizer == Optimizer::Sgd ? first : gradient + momentum * first;
    }
    const Real decay = secondMomentDecay(m_settings.optimizer);
    second = decay * second + (1 - decay) * gradient * gradient;
    if (m_settings.optimizer == Optimizer::RmsProp) {
        return gradient / (std::sqrt(second) + optimizerEpsilon);
    }
    first = momentum * first + (1 - momentum) * gradient;
    return first / firstCorrection / (std::sqrt(second / secondCorrection) + optimizerEpsilon);
}

template class LoopModel<float>;
template class LoopModel<double>;

} // namespace epochscope::reference
