// The microscope's formulas at the two ends of the way back: the loss and the optimiser.
#include "studio/microscope.h"
#include "studio/working.h"

#include <cmath>
#include <numeric>

namespace epochscope::studio {
namespace {

Working exponentialOf(const Working& power) {
    return called("exp", power, std::exp(power.value));
}

Working logarithmOf(const Working& working) {
    return called("ln", working, std::log(working.value));
}

Formula answerFormula(const StepTrace& trace, std::size_t output) {
    const auto& sums = trace.tensors.back().sums;
    if (trace.network.loss == Loss::CrossEntropy) {
        std::vector<Working> terms;
        std::ranges::transform(sums, std::back_inserter(terms), exponentialOf);
        return formulaOf(
            Microscope::tr("exp(sum) ÷ Σ exp(each output's sum)"), terms[output] / sumOf(terms),
            Microscope::tr("This is softmax: it turns the sums into probabilities that add up to 1."));
    }
    if (trace.network.loss == Loss::BinaryCrossEntropy) {
        return formulaOf(Microscope::tr("1 ÷ (1 + exp(−sum))"),
                         Working(1) / (Working(1) + exponentialOf(-sums[output])));
    }
    if (trace.network.loss == Loss::Perceptron) {
        const QString rule = Microscope::tr("1 if %1 > 0, else 0");
        return {rule.arg(Microscope::tr("sum")), rule.arg(Microscope::numberText(sums[output])), {}};
    }
    return formulaOf(Microscope::tr("the output's activation"), trace.tensors.back().activations[output]);
}

Working lossTerm(Loss loss, const Working& answer, double target, double sum) {
    const Working error = answer - target;
    switch (loss) {
    case Loss::CrossEntropy:
    case Loss::BinaryCrossEntropy:
        return negated(logarithmOf(target > 0 ? answer : Working(1) - answer));
    case Loss::Perceptron:
        return error * sum;
    case Loss::Huber:
        return std::abs(error.value) > 1 ? called("abs", error, std::abs(error.value)) - 0.5
                                         : squared(error) / 2;
    case Loss::Mse:
        break;
    }
    return squared(error);
}

} // namespace

Formula formulaOf(const QString& rule, const Working& working, const QString& note) {
    return {rule, working.text, working.value, note};
}

Formula Microscope::lossFormula(Cell cell) const {
    const StepTrace& trace = *m_trace;
    const Loss loss = trace.network.loss;
    const unsigned sharers = loss == Loss::CrossEntropy ? 1 : trace.network.outputs();
    const auto answerOf = [&](std::size_t output) {
        return Working(value({cell.node, Figure::Answer, output}));
    };
    const auto shared = [&](const QString& rule, const Working& working) {
        return sharers == 1 ? formulaOf(rule, working)
                            : formulaOf(tr("%1 ÷ outputs").arg(rule), working / sharers);
    };
    if (cell.figure == Figure::Answer) {
        return answerFormula(trace, cell.index);
    }
    if (cell.figure == Figure::Loss) {
        std::vector<Working> terms;
        for (std::size_t i = 0; i < trace.targets.size(); ++i) {
            if (loss != Loss::CrossEntropy || trace.targets[i] > 0) {
                terms.push_back(lossTerm(loss, answerOf(i), trace.targets[i], trace.tensors.back().sums[i]));
            }
        }
        const QStringList rules{tr("−ln(the answer for the right class)"),
                                tr("−ln(the probability given to the truth)"), tr("(answer − target)²"),
                                tr("(half the error squared, or beyond 1 its size less a half)"),
                                tr("(answer − target) × sum")};
        return shared((sharers > 1 ? "Σ " : "") + rules.at(static_cast<int>(loss)), sumOf(terms));
    }
    Working delta = answerOf(cell.index) - trace.targets[cell.index];
    QString rule = tr("(answer − target)");
    if (!takesLogits(loss)) {
        rule = loss == Loss::Mse ? tr("2 × (answer − target) × slope")
                                 : tr("(answer − target, cut to ±1) × slope");
        delta = (loss == Loss::Mse ? Working(2) * delta
                                   : called(tr("cut"), delta, std::clamp(delta.value, -1.0, 1.0))) *
                trace.tensors.back().slopes[cell.index];
    }
    return trace.classWeight == 1 ? shared(rule, delta)
                                  : shared(tr("%1 × class weight").arg(rule), delta * trace.classWeight);
}

Formula Microscope::updateFormula(Cell cell) const {
    const StepTrace& trace = *m_trace;
    const TrainingSettings& settings = trace.settings;
    const Node& node = trace.nodes[cell.node];
    const std::uint64_t place = weightOf(cell);
    Working weight = trace.before.weights[place];
    Working gradient = trace.gradient[place];
    QStringList notes;
    if (const double norm = settings.clip > 0
                                ? std::sqrt(std::inner_product(trace.gradient.begin(), trace.gradient.end(),
                                                               trace.gradient.begin(), 0.0))
                                : 0;
        norm > settings.clip) {
        gradient = gradient * (settings.clip / norm);
        notes << tr("Clipping scales the gradient down.");
    }
    if (node.decays() && cell.index % learntRows(node) < node.fanIn() &&
        (settings.l1 > 0 || settings.l2 > 0)) {
        gradient = settings.l1 > 0 && weight.value != 0 ? gradient + std::copysign(settings.l1, weight.value)
                                                        : gradient;
        if (settings.optimizer == Optimizer::AdamW) {
            weight = weight * (Working(1) - Working(trace.rate) * settings.l2);
        } else if (settings.l2 > 0) {
            gradient = gradient + Working(settings.l2) * weight;
        }
        notes << tr("L1 and L2 add their pull towards 0.");
    }
    const Working momentum = settings.momentum;
    const Working before = trace.before.firstMoment[place];
    const Working first = trace.after.firstMoment[place];
    const double second = trace.after.secondMoment[place];
    const auto stepped = [&](const QString& rule, const Working& direction) {
        return formulaOf(tr("weight − rate × %1").arg(rule), weight - Working(trace.rate) * direction,
                         notes.join(' '));
    };
    const auto sizeOf = [](double square) { return Working(std::sqrt(square) + optimizerEpsilon); };
    if (settings.optimizer == Optimizer::RmsProp) {
        notes << tr("The recent size is the root of a running mean of the gradient's square.");
        return stepped(tr("gradient ÷ its recent size"), gradient / sizeOf(second));
    }
    if (settings.optimizer >= Optimizer::Adam) {
        const auto lived = [&](double decay) {
            return 1 - std::pow(decay, static_cast<double>(trace.after.step));
        };
        const Working mean =
            (momentum * before + (Working(1) - momentum) * gradient) / lived(settings.momentum);
        notes << tr("The recent mean is %1, where the divisor makes up for its start at 0. The recent size "
                    "is the root of such a mean of squares.")
                     .arg(mean.text);
        return stepped(tr("the gradient's recent mean ÷ its recent size"),
                       Working(mean.value) / sizeOf(second / lived(secondMomentDecay(settings.optimizer))));
    }
    if (settings.momentum == 0) {
        return stepped(tr("gradient"), gradient);
    }
    return settings.optimizer == Optimizer::Sgd
               ? stepped(tr("(momentum × last direction + gradient)"), momentum * before + gradient)
               : stepped(tr("(momentum × new direction + gradient)"), momentum * first + gradient);
}

} // namespace epochscope::studio
