// How each of the microscope's numbers comes about, written out with the device's own values.
#include "studio/microscope.h"
#include "studio/working.h"

#include <cmath>
#include <numeric>

namespace epochscope::studio {
namespace {

/// Calls `visit(output pixel, tap, input pixel)`. A node that sees all has one of each.
void forEachTap(const Node& node, const auto& visit) {
    const unsigned width = std::max(node.out.width, 1U);
    for (unsigned pixel = 0; pixel < node.out.pixels(); ++pixel) {
        for (unsigned tap = 0; tap < node.window.taps(); ++tap) {
            if (const auto source =
                    node.seesAll() ? 0 : node.window.source(node.in, pixel / width, pixel % width, tap)) {
                visit(std::size_t{pixel}, std::size_t{tap}, std::size_t{*source});
            }
        }
    }
}

/// The inputs under one tap.
std::size_t depthOf(const Node& node) {
    return node.seesAll() ? node.in.count() : node.in.channels;
}

/// The formulas of one node.
class Explainer {
    Q_DECLARE_TR_FUNCTIONS(Microscope)

public:
    Explainer(const Microscope& scope, std::size_t index)
        : m_scope(scope), m_trace(scope.trace()), m_index(index), m_node(m_trace.nodes[index]),
          m_own(m_trace.tensors[index + 1]), m_inputs(m_trace.tensors[scope.sourceOf(m_node.input)].values) {}

    [[nodiscard]] Formula sum(std::size_t output) const {
        const std::size_t unit = output % m_node.out.channels;
        if (m_node.kind == NodeKind::Norm) {
            const Working own = normalized(output) * weight(ScaleRow, unit) + weight(ShiftRow, unit);
            return formulaOf(
                tr("(input − batch's mean) ÷ batch's spread × scale + shift") +
                    (m_node.addend ? tr(" + shortcut") : ""),
                m_node.addend ? own + m_trace.tensors[m_scope.sourceOf(*m_node.addend)].values[output] : own);
        }
        auto terms = termsOf(output);
        if (m_node.kind == NodeKind::Radial) {
            return formulaOf(tr("−Σ (input − centre)² ÷ (2 × width²)"),
                             negated(sumOf(terms)) / (Working(2) * squared(width(unit))));
        }
        if (m_node.kind == NodeKind::AveragePool) {
            return formulaOf(tr("the mean of the window"), sumOf(terms) / m_node.window.taps());
        }
        if (m_node.kind == NodeKind::MaxPool) {
            QStringList values;
            std::ranges::transform(terms, std::back_inserter(values), &Working::text);
            return {tr("the largest of the window"),
                    tr("max(%1)").arg(values.mid(0, 16).join(";  ") + (values.size() > 16 ? " …" : "")),
                    std::ranges::max(terms, {}, &Working::value).value};
        }
        return m_node.hasBias
                   ? formulaOf(tr("Σ input × weight + bias"), sumOf(terms) + weight(m_node.fanIn(), unit))
                   : formulaOf(tr("Σ input × weight"), sumOf(terms));
    }

    /// The rules of its value and of its slope, in terms of the sum.
    static std::pair<QString, QString> rulesOf(Activation activation) {
        switch (activation) {
        case Activation::Sigmoid:
            return {tr("1 ÷ (1 + exp(−(%1)))"), {}};
        case Activation::Tanh:
            return {tr("tanh(%1)"), {}};
        case Activation::Relu:
            return {tr("max(0;  %1)"), tr("1 if %1 > 0, else 0")};
        case Activation::LeakyRelu:
            return {tr("max(0.01 × (%1);  %1)"), tr("1 if %1 > 0, else 0.01")};
        case Activation::Gelu:
            return {tr("GELU(%1)"), tr("GELU′(%1)")};
        case Activation::Silu:
            return {tr("SiLU(%1)"), tr("SiLU′(%1)")};
        case Activation::Sine:
            return {tr("sin(%1)"), tr("cos(%1)")};
        case Activation::Exponential:
            return {tr("exp(%1)"), tr("exp(%1)")};
        case Activation::Linear:
            break;
        }
        return {tr("%1, unchanged"), tr("1, wherever %1 lies")};
    }

    [[nodiscard]] Formula activation(std::size_t output) const {
        const QString rule = rulesOf(m_node.activation).first;
        return {rule.arg(tr("sum")), rule.arg(Microscope::numberText(m_own.sums[output])), {}};
    }

    [[nodiscard]] Formula afterDropout(std::size_t output) const {
        return formulaOf(tr("activation × 0 if it is silenced, else ÷ the share that is kept"),
                         Working(m_own.activations[output]) * keptOf(output));
    }

    [[nodiscard]] Formula slope(std::size_t output) const {
        const Working activation = m_own.activations[output];
        const QString note = tr("The slope is how fast the activation grows as the sum grows.");
        if (m_node.activation == Activation::Sigmoid) {
            return formulaOf(tr("activation × (1 − activation)"), activation * (Working(1) - activation),
                             note);
        }
        if (m_node.activation == Activation::Tanh) {
            return formulaOf(tr("1 − activation²"), Working(1) - squared(activation), note);
        }
        const QString rule = rulesOf(m_node.activation).second;
        return {rule.arg(tr("sum")), rule.arg(Microscope::numberText(m_own.sums[output])), {}, note};
    }

    [[nodiscard]] Formula hiddenDelta(std::size_t output) const {
        std::vector<Working> terms;
        QString rule;
        for (std::size_t i = m_index + 1; i < m_trace.nodes.size(); ++i) {
            const Node& next = m_trace.nodes[i];
            if (next.kind != NodeKind::Dropout && m_scope.sourceOf(next.input) == m_index + 1) {
                rule += (rule.isEmpty() ? "" : " + ") + Explainer(m_scope, i).addBlame(output, terms);
            }
            if (next.addend && m_scope.sourceOf(*next.addend) == m_index + 1) {
                rule += (rule.isEmpty() ? "" : " + ") + tr("the delta at the shortcut's end");
                terms.emplace_back(m_trace.tensors[i + 1].deltas[output]);
            }
        }
        const bool dropsOut = m_trace.nodes[m_index + 1].kind == NodeKind::Dropout;
        const Working delta = sumOf(terms) * m_own.slopes[output];
        return formulaOf(tr("(%1) × slope").arg(rule) + (dropsOut ? tr(" × dropout's factor") : ""),
                         dropsOut ? delta * keptOf(output) : delta);
    }

    /// The derivative of this sample's loss by one weight.
    [[nodiscard]] Formula pull(std::size_t row, std::size_t unit) const {
        const std::size_t channels = m_node.out.channels;
        if (m_node.kind == NodeKind::Radial) {
            const Working delta = m_own.deltas[unit];
            return row == m_node.fanIn()
                       ? formulaOf(tr("−2 × exponent × delta"), Working(-2) * m_own.sums[unit] * delta)
                       : formulaOf(tr("(input − centre) ÷ width² × delta"),
                                   (Working(m_inputs[row]) - weight(row, unit)) / squared(width(unit)) *
                                       delta);
        }
        const QString overPixels = m_node.out.isImage() ? tr("Σ over all pixels of ") : QString();
        std::vector<Working> terms;
        if (m_node.kind == NodeKind::Norm || row == m_node.fanIn()) {
            const bool isScale = m_node.kind == NodeKind::Norm && row == ScaleRow;
            for (std::size_t output = unit; output < m_own.deltas.size(); output += channels) {
                terms.push_back(Working(isScale ? normalized(output).value : 1) * m_own.deltas[output]);
            }
            return formulaOf(overPixels + (isScale ? tr("normalised input × delta") : tr("1 × delta")),
                             sumOf(terms));
        }
        forEachTap(m_node, [&](std::size_t pixel, std::size_t tap, std::size_t source) {
            if (tap == row / depthOf(m_node)) {
                terms.push_back(Working(m_inputs[source * depthOf(m_node) + row % depthOf(m_node)]) *
                                m_own.deltas[pixel * channels + unit]);
            }
        });
        return formulaOf(overPixels + tr("input × delta"), sumOf(terms));
    }

private:
    [[nodiscard]] Working weight(std::size_t row, std::size_t unit) const {
        return m_trace.before.weights[m_node.weightAt(row, unit)];
    }
    [[nodiscard]] Working width(std::size_t unit) const {
        return std::exp(weight(m_node.fanIn(), unit).value);
    }

    [[nodiscard]] Working normalized(std::size_t output) const {
        const NormReading& channel = m_own.channels[output % m_node.out.channels];
        return (Working(m_inputs[output]) - channel.mean) / channel.deviation;
    }

    /// An activation of 0 does not show whether it was silenced, but then its delta does.
    [[nodiscard]] double keptOf(std::size_t output) const {
        double factor = 1;
        for (std::size_t i = m_index + 1; m_trace.nodes[i].kind == NodeKind::Dropout; ++i) {
            factor /= 1 - m_trace.nodes[i].rate;
        }
        const bool isSilenced =
            m_own.values[output] == 0 &&
            (m_own.activations[output] != 0 || m_own.deltas.empty() || m_own.deltas[output] == 0);
        return isSilenced ? 0 : factor;
    }

    [[nodiscard]] std::vector<Working> termsOf(std::size_t output) const {
        const std::size_t unit = output % m_node.out.channels;
        const std::size_t depth = depthOf(m_node);
        std::vector<Working> terms;
        forEachTap(m_node, [&](std::size_t pixel, std::size_t tap, std::size_t source) {
            for (std::size_t i = 0; pixel == output / m_node.out.channels && i < depth; ++i) {
                const Working input = m_inputs[source * depth + i];
                if (m_node.isProduct()) {
                    const Working own = weight(tap * depth + i, unit);
                    terms.push_back(m_node.decays() ? input * own : squared(input - own));
                } else if (i == unit) {
                    terms.push_back(input);
                }
            }
        });
        return terms;
    }

    /// Adds what this node hands back to one of its inputs, and returns the rule for that.
    QString addBlame(std::size_t input, std::vector<Working>& terms) const {
        const std::size_t depth = depthOf(m_node);
        if (m_node.kind == NodeKind::Norm) {
            const NormReading& channel = m_own.channels[input % depth];
            terms.push_back(weight(ScaleRow, input % depth) / channel.deviation *
                            (Working(m_own.deltas[input]) - channel.meanDelta -
                             Working(normalized(input).value) * channel.meanTrend));
            return tr("scale ÷ spread × (the norm's delta − its batch mean − normalised value × their batch "
                      "trend)");
        }
        forEachTap(m_node, [&](std::size_t pixel, std::size_t tap, std::size_t source) {
            for (std::size_t unit = 0; source == input / depth && unit < m_node.out.channels; ++unit) {
                if (m_node.isProduct() || unit == input % depth) {
                    terms.push_back(leverOf(input, pixel * m_node.out.channels + unit, tap) *
                                    m_own.deltas[pixel * m_node.out.channels + unit]);
                }
            }
        });
        if (m_node.isProduct()) {
            return m_node.decays() ? tr("Σ outgoing weight × next delta")
                                   : tr("Σ (centre − activation) ÷ width² × next delta");
        }
        return m_node.kind == NodeKind::MaxPool ? tr("Σ the pool's delta, where this was its largest")
                                                : tr("Σ the pool's delta ÷ its size");
    }

    /// How fast an output's sum grows as one input grows.
    [[nodiscard]] Working leverOf(std::size_t input, std::size_t output, std::size_t tap) const {
        const std::size_t unit = output % m_node.out.channels;
        const std::size_t depth = depthOf(m_node);
        if (m_node.isProduct()) {
            const Working own = weight(tap * depth + input % depth, unit);
            return m_node.decays() ? own : (own - m_inputs[input]) / squared(width(unit));
        }
        if (m_node.kind == NodeKind::AveragePool) {
            return 1.0 / m_node.window.taps();
        }
        const auto window = termsOf(output);
        return std::ranges::max_element(window, {}, &Working::value) - window.begin() ==
                       static_cast<std::ptrdiff_t>(tap)
                   ? 1
                   : 0;
    }

    const Microscope& m_scope;
    const StepTrace& m_trace;
    std::size_t m_index;
    const Node& m_node;
    const TensorReading& m_own;
    const std::vector<float>& m_inputs;
};

} // namespace

Formula Microscope::formula(Cell cell) const {
    const Explainer explainer(*this, cell.node);
    const auto samples = static_cast<double>(m_trace->batch.size());
    const auto share = [&] {
        const unsigned rows = learntRows(m_trace->nodes[cell.node]);
        return explainer.pull(cell.index % rows, cell.index / rows);
    };
    switch (cell.figure) {
    case Figure::Sum:
        return explainer.sum(cell.index);
    case Figure::Activation:
        return explainer.activation(cell.index);
    case Figure::AfterDropout:
        return explainer.afterDropout(cell.index);
    case Figure::Slope:
        return explainer.slope(cell.index);
    case Figure::Delta:
        return cell.node + 1 < m_trace->nodes.size() ? explainer.hiddenDelta(cell.index) : lossFormula(cell);
    case Figure::Share: {
        const Formula own = share();
        return formulaOf(tr("%1 ÷ samples in the batch").arg(own.rule),
                         Working(own.working, own.worked.value(), Working::Binding::Sum) / samples);
    }
    case Figure::Gradient: {
        if (samples == 1) {
            return share();
        }
        const double own = share().worked.value() / samples;
        return formulaOf(tr("this sample's share + the shares of the %1 others").arg(samples - 1),
                         Working(own) + (value(cell) - own));
    }
    case Figure::NewWeight:
        return updateFormula(cell);
    case Figure::Answer:
    case Figure::Loss:
        return lossFormula(cell);
    case Figure::Weight:
        return {tr("as it is before this step"), {}, {}};
    default:
        return {tr("from the sample, as the network is given it"),
                {},
                {},
                tr("Unless the scaling is raw, a number is its distance from the training mean, in standard "
                   "deviations.")};
    }
}

} // namespace epochscope::studio
