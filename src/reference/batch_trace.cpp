#include "reference/batch_trace.h"

#include "reference/functions.h"
#include "shared/random.h"

#include <algorithm>
#include <cmath>

namespace epochscope::reference {

/// Calls `visit(input, first output, first weight)` for each value that a product's neurons see.
template <class Real> void Trace<Real>::forEachConnection(const Node& node, const auto& visit) const {
    const bool dense = node.seesAll();
    const unsigned atOnce = dense ? node.in.count() : node.in.channels;
    for (std::size_t place = 0; place < m_rows * node.out.pixels(); ++place) {
        const auto pixel = static_cast<unsigned>(place % node.out.pixels());
        for (unsigned tap = 0; tap < node.window.taps(); ++tap) {
            const auto source =
                dense ? 0 : node.window.source(node.in, pixel / node.out.width, pixel % node.out.width, tap);
            for (unsigned i = 0; source && i < atOnce; ++i) {
                visit(place / node.out.pixels() * node.in.count() + *source * atOnce + i,
                      place * node.out.channels, node.weightAt(tap * atOnce + i));
            }
        }
    }
}

/// Calls `visit(input, output, weight, the input's distance from the centre, width)` for a radial node.
template <class Real> void Trace<Real>::forEachOffset(const Node& node, const auto& visit) const {
    forEachConnection(node, [&](std::size_t input, std::size_t output, std::size_t weight) {
        for (unsigned unit = 0; unit < node.out.channels; ++unit) {
            visit(input, output + unit, weight + unit, m_values[node.input][input] - m_weights[weight + unit],
                  std::exp(m_weights[node.weightAt(node.fanIn(), unit)]));
        }
    });
}

/// Calls `visit(output, the inputs that make it)` for each output of a pool, the largest input first.
template <class Real> void Trace<Real>::forEachWindow(const Node& node, const auto& visit) const {
    const unsigned width = std::max(node.out.width, 1U);
    for (std::size_t output = 0; output < m_rows * node.out.count(); ++output) {
        const auto pixel = static_cast<unsigned>(output % node.out.count() / node.out.channels);
        std::vector<std::size_t> inputs(node.window.taps());
        for (unsigned tap = 0; tap < inputs.size(); ++tap) {
            inputs[tap] =
                output / node.out.count() * node.in.count() + output % node.out.channels +
                node.window.source(node.in, pixel / width, pixel % width, tap).value() * node.in.channels;
        }
        std::ranges::stable_sort(inputs, std::greater{},
                                 [&](std::size_t i) { return m_values[node.input][i]; });
        visit(output, inputs);
    }
}

template <class Real>
Trace<Real>::Trace(const std::vector<Node>& nodes, const Values& weights, Values inputs,
                   std::optional<BatchPlace> place)
    : m_nodes(nodes), m_weights(weights), m_place(place), m_rows(inputs.size() / nodes.front().in.count()),
      m_values{std::move(inputs)}, m_sums(1), m_slopes(1) {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        Values values = sumsOf(index);
        Values& sums = m_sums.emplace_back(values.size());
        Values& slopes = m_slopes.emplace_back(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Real sum = sums[i] = values[i] + (node.addend ? m_values[*node.addend][i] : 0);
            const auto activated = activate(node.activation, sum);
            values[i] = activated.value;
            slopes[i] = activated.slope;
            if (sum != 0 &&
                (node.activation == Activation::Relu || node.activation == Activation::LeakyRelu)) {
                m_closestTie = std::min<double>(m_closestTie, std::abs(sum));
            }
        }
        m_values.push_back(std::move(values));
    }
}

template <class Real> std::vector<Real> Trace<Real>::sumsOf(std::size_t index) {
    const Node& node = m_nodes[index];
    const Values& in = m_values[node.input];
    const unsigned channels = node.out.channels;
    Values sums(m_rows * node.out.count());
    if (node.kind == NodeKind::Radial) {
        forEachOffset(node, [&](std::size_t, std::size_t output, std::size_t, double offset, double width) {
            sums[output] -= offset * offset / (2 * width * width);
        });
    } else if (node.isProduct()) {
        for (std::size_t i = 0; node.hasBias && i < sums.size(); ++i) {
            sums[i] = m_weights[node.weightAt(node.fanIn(), i % channels)];
        }
        forEachConnection(node, [&](std::size_t input, std::size_t output, std::size_t weight) {
            for (unsigned unit = 0; unit < channels; ++unit) {
                sums[output + unit] += in[input] * m_weights[weight + unit];
            }
        });
    } else if (node.kind == NodeKind::Norm) {
        for (unsigned channel = 0; channel < channels; ++channel) {
            const auto weight = [&](NormRow row) { return m_weights[node.weightAt(row, channel)]; };
            const Moments moments =
                m_place ? batchMoments(node, channel) : Moments{weight(MeanRow), weight(VarianceRow)};
            for (std::size_t i = channel; i < sums.size(); i += channels) {
                sums[i] =
                    (in[i] - moments.mean) / std::sqrt(moments.variance + normEpsilon) * weight(ScaleRow) +
                    weight(ShiftRow);
            }
        }
    } else if (node.kind == NodeKind::Dropout) {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            sums[i] = in[i] * dropoutFactor(index, i);
        }
    } else {
        return pooled(node);
    }
    return sums;
}

template <class Real> std::vector<Real> Trace<Real>::pooled(const Node& node) {
    const Values& in = m_values[node.input];
    Values results(m_rows * node.out.count());
    forEachWindow(node, [&](std::size_t output, const std::vector<std::size_t>& inputs) {
        for (const std::size_t input : inputs) {
            if (node.kind == NodeKind::AveragePool) {
                results[output] += in[input] / node.window.taps();
            } else if (in[input] == in[inputs.front()]) {
                results[output] = in[input];
            } else {
                m_closestTie = std::min<double>(m_closestTie, in[inputs.front()] - in[input]);
            }
        }
    });
    return results;
}

template <class Real>
typename Trace<Real>::Moments Trace<Real>::batchMoments(const Node& norm, unsigned channel) const {
    const Values& in = m_values[norm.input];
    const auto count = static_cast<double>(m_rows * norm.in.pixels());
    Moments moments;
    for (std::size_t i = channel; i < in.size(); i += norm.in.channels) {
        moments.mean += in[i] / count;
    }
    for (std::size_t i = channel; i < in.size(); i += norm.in.channels) {
        moments.variance += std::pow(in[i] - moments.mean, 2) / count;
    }
    return moments;
}

template <class Real> double Trace<Real>::dropoutFactor(std::size_t index, std::size_t value) const {
    if (!m_place) {
        return 1;
    }
    const Node& node = m_nodes[index];
    const unsigned key = counter::dropout_key(
        m_place->seed, m_place->epoch, m_place->position + static_cast<unsigned>(value / node.in.count()),
        static_cast<unsigned>(index));
    const unsigned draw = counter::random_bits(key, static_cast<unsigned>(value % node.in.count())) >> 8U;
    return draw < std::floor(std::ldexp(node.rate, 24)) ? 0 : 1 / (1 - node.rate);
}

template <class Real> std::vector<Real> Trace<Real>::gradient(Values derivatives) {
    Values gradient(m_weights.size());
    std::vector<Values>& byTensor = m_deltas;
    byTensor.clear();
    byTensor.reserve(m_values.size());
    for (const Values& values : m_values) {
        byTensor.emplace_back(values.size());
    }
    byTensor.back() = std::move(derivatives);
    for (std::size_t index = m_nodes.size(); index-- > 0;) {
        const Node& node = m_nodes[index];
        Values& deltas = byTensor[index + 1];
        for (std::size_t i = 0; i < deltas.size(); ++i) {
            deltas[i] *= m_slopes[index + 1][i];
            if (node.addend) {
                byTensor[*node.addend][i] += deltas[i];
            }
        }
        passBack(index, deltas, byTensor[node.input], gradient);
    }
    return gradient;
}

template <class Real>
void Trace<Real>::passBack(std::size_t index, const Values& deltas, Values& byInput, Values& gradient) const {
    const Node& node = m_nodes[index];
    if (node.kind == NodeKind::Radial) {
        forEachOffset(node, [&](std::size_t input, std::size_t output, std::size_t weight, double offset,
                                double width) {
            const double pull = deltas[output] * offset / (width * width);
            gradient[weight] += pull;
            gradient[node.weightAt(node.fanIn(), output % node.out.channels)] += pull * offset;
            byInput[input] -= pull;
        });
    } else if (node.isProduct()) {
        for (std::size_t i = 0; node.hasBias && i < deltas.size(); ++i) {
            gradient[node.weightAt(node.fanIn(), i % node.out.channels)] += deltas[i];
        }
        forEachConnection(node, [&](std::size_t input, std::size_t output, std::size_t weight) {
            for (unsigned unit = 0; unit < node.out.channels; ++unit) {
                gradient[weight + unit] += m_values[node.input][input] * deltas[output + unit];
                byInput[input] += m_weights[weight + unit] * deltas[output + unit];
            }
        });
    } else if (node.kind == NodeKind::Norm) {
        passBackNorm(node, deltas, byInput, gradient);
    } else if (node.kind == NodeKind::Dropout) {
        for (std::size_t i = 0; i < deltas.size(); ++i) {
            byInput[i] += deltas[i] * dropoutFactor(index, i);
        }
    } else {
        const unsigned sharers = node.kind == NodeKind::AveragePool ? node.window.taps() : 1;
        forEachWindow(node, [&](std::size_t output, const std::vector<std::size_t>& inputs) {
            for (const std::size_t input : std::span(inputs).first(sharers)) {
                byInput[input] += deltas[output] / sharers;
            }
        });
    }
}

template <class Real>
void Trace<Real>::passBackNorm(const Node& norm, const Values& deltas, Values& byInput,
                               Values& gradient) const {
    const auto count = static_cast<double>(m_rows * norm.in.pixels());
    for (unsigned channel = 0; channel < norm.in.channels; ++channel) {
        const Moments moments = batchMoments(norm, channel);
        const double deviation = std::sqrt(moments.variance + normEpsilon);
        const auto normalized = [&](std::size_t i) {
            return (m_values[norm.input][i] - moments.mean) / deviation;
        };
        Real& byScale = gradient[norm.weightAt(ScaleRow, channel)];
        Real& byShift = gradient[norm.weightAt(ShiftRow, channel)];
        for (std::size_t i = channel; i < deltas.size(); i += norm.in.channels) {
            byScale += deltas[i] * normalized(i);
            byShift += deltas[i];
        }
        for (std::size_t i = channel; i < deltas.size(); i += norm.in.channels) {
            byInput[i] += m_weights[norm.weightAt(ScaleRow, channel)] / deviation *
                          (deltas[i] - (byShift + normalized(i) * byScale) / count);
        }
    }
}

template <class Real> void Trace<Real>::track(Values& weights) const {
    for (const Node& node : m_nodes) {
        const auto count = static_cast<double>(m_rows * node.in.pixels());
        for (unsigned channel = 0; node.kind == NodeKind::Norm && count > 1 && channel < node.in.channels;
             ++channel) {
            const Moments moments = batchMoments(node, channel);
            Real& mean = weights[node.weightAt(MeanRow, channel)];
            Real& variance = weights[node.weightAt(VarianceRow, channel)];
            mean = std::lerp(moments.mean, double{mean}, normDecay);
            variance = std::lerp(moments.variance * count / (count - 1), double{variance}, normDecay);
        }
    }
}

template class Trace<float>;
template class Trace<double>;

} // namespace epochscope::reference
