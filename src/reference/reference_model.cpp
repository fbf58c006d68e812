#include "reference/reference_model.h"

#include "engine/model.h"
#include "reference/functions.h"
#include "shared/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace epochscope::reference {
namespace {

std::vector<double> targetsOf(const Network& network, const Samples& samples, std::size_t row) {
    const auto stored = std::span(samples.targets).subspan(row * samples.targetWidth, samples.targetWidth);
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

ReferenceModel::ReferenceModel(Network network, const TrainingSettings& settings,
                               const std::vector<float>& weights)
    : m_network(std::move(network)), m_settings(settings), m_weights(weights.begin(), weights.end()),
      m_firstMoment(weights.size()), m_secondMoment(weights.size()) {}

ReferenceModel::Trace ReferenceModel::forward(const Samples& samples, std::uint32_t row) const {
    Trace trace{{{}}, {}};
    for (unsigned i = 0; i < samples.width; ++i) {
        trace.values[0].push_back(samples.input(row, i));
    }
    const double* weight = m_weights.data();
    for (const Layer& layer : m_network.layers) {
        std::vector<double> inputs = trace.values.back();
        inputs.push_back(1);
        std::vector<double> sums(layer.units);
        for (const double input : inputs) {
            for (double& sum : sums) {
                sum += input * *weight++;
            }
        }
        trace.values.emplace_back();
        trace.slopes.emplace_back();
        for (const double sum : sums) {
            const auto [value, slope] = activate(layer.activation, sum);
            trace.values.back().push_back(value);
            trace.slopes.back().push_back(slope);
            if (sum != 0 &&
                (layer.activation == Activation::Relu || layer.activation == Activation::LeakyRelu)) {
                m_closestTie = std::min(m_closestTie, std::abs(sum));
            }
        }
    }
    return trace;
}

void ReferenceModel::backward(const Trace& trace, std::vector<double> derivatives, double share,
                              std::vector<double>& gradient) const {
    for (std::size_t layer = m_network.layers.size(); layer-- > 0;) {
        std::vector<double> inputs = trace.values[layer];
        inputs.push_back(1);
        std::vector<double> byInput(inputs.size());
        std::size_t weight = m_network.firstWeightOf(layer);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            for (unsigned unit = 0; unit < m_network.layers[layer].units; ++unit, ++weight) {
                const double delta = derivatives[unit] * trace.slopes[layer][unit];
                gradient[weight] += share * inputs[i] * delta;
                byInput[i] += m_weights[weight] * delta;
            }
        }
        derivatives = std::move(byInput);
    }
}

Score ReferenceModel::score(const Samples& samples, std::span<const std::uint32_t> rows,
                            std::vector<double>* gradient) const {
    if (gradient != nullptr) {
        gradient->assign(m_weights.size(), 0);
    }
    Score total;
    for (const std::uint32_t row : rows) {
        const Trace trace = forward(samples, row);
        const auto targets = targetsOf(m_network, samples, row);
        RowLoss loss = lossOf(m_network.loss, trace.values.back(), targets);
        total += {loss.loss, measureOf(m_network, trace.values.back(), targets), 1};
        if (gradient != nullptr) {
            backward(trace, std::move(loss.derivatives), 1 / static_cast<double>(rows.size()), *gradient);
        }
    }
    return total;
}

std::vector<double> ReferenceModel::predict(const Samples& samples, std::uint32_t row) const {
    return answersOf(m_network.loss, forward(samples, row).values.back());
}

Score ReferenceModel::trainStep(const Samples& samples, double rate) {
    const std::uint64_t steps = stepsPerEpoch(samples.rows, m_settings.batch);
    const unsigned key =
        counter::random_key(m_settings.seed, counter::PURPOSE_SHUFFLE, static_cast<unsigned>(m_step / steps));
    const unsigned side = counter::shuffle_side(samples.rows);
    Rows batch;
    for (auto i = static_cast<unsigned>(m_step % steps * m_settings.batch);
         i < samples.rows && batch.size() < m_settings.batch; ++i) {
        batch.push_back(counter::shuffled(key, i, samples.rows, side));
    }
    std::vector<double> gradient;
    const Score result = score(samples, batch, &gradient);
    ++m_step;
    update(std::move(gradient), rate);
    return result;
}

void ReferenceModel::update(std::vector<double> gradient, double rate) {
    const double norm =
        std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
    const double scale = m_settings.clip > 0 && norm > m_settings.clip ? m_settings.clip / norm : 1;
    for (std::size_t layer = 0, i = 0; layer < m_network.layers.size(); ++layer) {
        const std::size_t end = i + m_network.weightsOf(layer);
        for (; i < end; ++i) {
            double& weight = m_weights[i];
            double pull = gradient[i] * scale;
            if (const bool isBias = i >= end - m_network.layers[layer].units; !isBias) {
                pull += weight == 0 ? 0 : std::copysign(m_settings.l1, weight);
                if (m_settings.optimizer == Optimizer::AdamW) {
                    weight *= 1 - rate * m_settings.l2;
                } else {
                    pull += m_settings.l2 * weight;
                }
            }
            weight -= rate * direction(i, pull);
        }
    }
}

double ReferenceModel::direction(std::size_t weight, double gradient) {
    double& first = m_firstMoment[weight];
    double& second = m_secondMoment[weight];
    const double momentum = m_settings.momentum;
    if (m_settings.optimizer == Optimizer::Sgd || m_settings.optimizer == Optimizer::Nesterov) {
        first = momentum * first + gradient;
        return m_settings.optimizer == Optimizer::Sgd ? first : gradient + momentum * first;
    }
    const double decay = secondMomentDecay(m_settings.optimizer);
    second = decay * second + (1 - decay) * gradient * gradient;
    if (m_settings.optimizer == Optimizer::RmsProp) {
        return gradient / (std::sqrt(second) + optimizerEpsilon);
    }
    first = momentum * first + (1 - momentum) * gradient;
    const auto step = static_cast<double>(m_step);
    return first / (1 - std::pow(momentum, step)) /
           (std::sqrt(second / (1 - std::pow(decay, step))) + optimizerEpsilon);
}

} // namespace epochscope::reference
