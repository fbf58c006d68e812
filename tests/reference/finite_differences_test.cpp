#include "network/initial_weights.h"
#include "network/layer_text.h"
#include "reference/reference_model.h"
#include "samples/random_samples.h"

#include <gtest/gtest.h>

#include <cmath>

namespace epochscope::reference {
namespace {

void expectGradientMatchesNudges(const Network& network) {
    ReferenceModel model(network, {}, initialWeights(network, Initialization::He, 3));
    for (double& weight : model.weights()) {
        weight += 0.05; // No sum should sit on a ReLU's corner.
    }
    const Samples samples = randomSamples(network, 9, 3);
    const Rows rows = samples.allRows();
    std::vector<double> gradient;
    model.score(samples, rows, &gradient);
    std::vector<double> unused;

    constexpr double nudge = 1e-6;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
        double& weight = model.weights()[i];
        weight += nudge;
        const double above = model.score(samples, rows, &unused).loss();
        weight -= 2 * nudge;
        const double below = model.score(samples, rows, &unused).loss();
        weight += nudge;
        EXPECT_NEAR(gradient[i], (above - below) / (2 * nudge), 1e-7) << "weight " << i;
    }
}

TEST(Reference, GradientsMatchFiniteDifferences) {
    for (std::size_t a = 0; a < choicesOf(Activation{}).size(); ++a) {
        for (std::size_t l = 0; l < choicesOf(Loss{}).size(); ++l) {
            const auto activation = static_cast<Activation>(a);
            const auto loss = static_cast<Loss>(l);
            SCOPED_TRACE(std::string(describe(activation).name) + " " + describe(loss).name);
            const Activation last = takesLogits(loss) ? Activation::Linear : activation;
            expectGradientMatchesNudges(
                {3,
                 {{5, activation}, {4, activation}, {loss == Loss::Perceptron ? 1U : 3U, last}},
                 loss,
                 takesLogits(loss)});
        }
    }
}

TEST(Reference, GradientsOfImageLayersMatchFiniteDifferences) {
    for (const char* layers :
         {"conv3x3,pool,conv2x2s2p1,4", "conv3x2,norm,avgpool3s1,dropout0.3,pool2s1,globalpool,norm",
          "norm,res2,res3s2,5,res5,res4"}) {
        SCOPED_TRACE(layers);
        Network network{60, parseLayers(layers, Activation::Tanh), Loss::CrossEntropy, true, 5, 6};
        network.layers.push_back({3, Activation::Linear});
        expectGradientMatchesNudges(network);
    }
}

/// Two steps on the one weight of y = w·x + b with x = 1, t = 0, so the gradient is 2(w + b).
TEST(Reference, OptimizersTakeTheStepsWorkedOutByHand) {
    const Samples sample{.rows = 1, .width = 1, .floats = {1}, .bytes = {}, .targets = {0}};
    const auto afterTwoSteps = [&](Optimizer optimizer, double l2) {
        ReferenceModel model({1, {{1, Activation::Linear}}, Loss::Mse, false},
                             {.batch = 1, .optimizer = optimizer, .momentum = 0.5, .l2 = l2}, {1, 0});
        model.trainStep(sample, 0.1);
        model.trainStep(sample, 0.1);
        return model.weights()[0];
    };
    const auto adamStep = [](double g1, double g2) {
        return (0.25 * g1 + 0.5 * g2) / 0.75 / std::sqrt((0.999 * g1 * g1 + g2 * g2) / 1.999);
    };
    EXPECT_NEAR(afterTwoSteps(Optimizer::Sgd, 0), 0.8 - 0.1 * (1 + 1.2), 1e-7);
    EXPECT_NEAR(afterTwoSteps(Optimizer::Nesterov, 0), 0.7 - 0.1 * (0.8 + 0.5 * 1.8), 1e-7);
    EXPECT_NEAR(afterTwoSteps(Optimizer::RmsProp, 0), 0.1 * 2 / std::sqrt(0.99 * 0.04 + 0.04), 1e-6);
    EXPECT_NEAR(afterTwoSteps(Optimizer::Adam, 0), 0.9 - 0.1 * adamStep(2, 1.6), 1e-7);
    EXPECT_NEAR(afterTwoSteps(Optimizer::AdamW, 1), 0.8 * 0.9 - 0.1 * adamStep(2, 1.4), 1e-7);
}

} // namespace
} // namespace epochscope::reference
