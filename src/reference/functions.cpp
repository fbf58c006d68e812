#include "reference/functions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace epochscope::reference {

template <class Real> Activated<Real> activate(Activation activation, Real sum) {
    constexpr Real leak = 0.01;
    switch (activation) {
    case Activation::Sigmoid: {
        const Real value = 1 / (1 + std::exp(-sum));
        return {value, value * (1 - value)};
    }
    case Activation::Tanh:
        return {std::tanh(sum), 1 / (std::cosh(sum) * std::cosh(sum))};
    case Activation::Relu:
        return sum > 0 ? Activated<Real>{sum, 1} : Activated<Real>{0, 0};
    case Activation::LeakyRelu:
        return sum > 0 ? Activated<Real>{sum, 1} : Activated<Real>{leak * sum, leak};
    case Activation::Gelu: {
        const Real below = std::erfc(-sum / std::numbers::sqrt2_v<Real>) / 2;
        return {sum * below,
                below + sum * std::exp(-sum * sum / 2) / std::sqrt(2 * std::numbers::pi_v<Real>)};
    }
    case Activation::Silu:
        return {sum / (1 + std::exp(-sum)), (1 + sum / (1 + std::exp(sum))) / (1 + std::exp(-sum))};
    case Activation::Sine:
        return {std::sin(sum), std::cos(sum)};
    case Activation::Exponential:
        return {std::exp(sum), std::exp(sum)};
    case Activation::Linear:
        break;
    }
    return {sum, 1};
}

template Activated<float> activate(Activation, float);
template Activated<double> activate(Activation, double);

std::vector<double> answersOf(Loss loss, std::vector<double> outputs) {
    if (loss == Loss::BinaryCrossEntropy) {
        for (double& output : outputs) {
            output = activate(Activation::Sigmoid, output).value;
        }
    } else if (loss == Loss::Perceptron) {
        outputs = {outputs.front() > 0 ? 1.0 : 0.0};
    } else if (loss == Loss::CrossEntropy) {
        const double top = std::ranges::max(outputs);
        double total = 0;
        for (double& output : outputs) {
            output = std::exp(output - top);
            total += output;
        }
        for (double& output : outputs) {
            output /= total;
        }
    }
    return outputs;
}

RowLoss lossOf(Loss loss, const std::vector<double>& outputs, const std::vector<double>& targets) {
    const std::vector<double> answers = answersOf(loss, outputs);
    const double share = loss == Loss::CrossEntropy ? 1 : 1 / static_cast<double>(outputs.size());
    RowLoss result;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const double error = answers[i] - targets[i];
        double derivative = error;
        if (loss == Loss::CrossEntropy) {
            result.loss -= targets[i] > 0 ? std::log(answers[i]) : 0;
        } else if (loss == Loss::BinaryCrossEntropy) {
            result.loss -= share * std::log(targets[i] > 0 ? answers[i] : 1 - answers[i]);
        } else if (loss == Loss::Perceptron) {
            result.loss += error == 0 ? 0 : std::abs(outputs[i]);
        } else if (loss == Loss::Huber) {
            result.loss += share * (std::abs(error) > 1 ? std::abs(error) - 0.5 : error * error / 2);
            derivative = std::clamp(error, -1.0, 1.0);
        } else {
            result.loss += share * error * error;
            derivative = 2 * error;
        }
        result.derivatives.push_back(share * derivative);
    }
    return result;
}

} // namespace epochscope::reference
