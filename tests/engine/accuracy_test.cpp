// The engine against the double-precision reference.
#include "engine/engine_fixture.h"

#include <random>

namespace epochscope::test {
namespace {

using enum Activation;

constexpr TrainingSettings plainSgd{.rate = 0.1, .batch = 19, .optimizer = Optimizer::Sgd, .momentum = 0};

template <class Enum> std::vector<Enum> every() {
    std::vector<Enum> values;
    for (std::size_t i = 0; i < choicesOf(Enum{}).size(); ++i) {
        values.push_back(static_cast<Enum>(i));
    }
    return values;
}

// Small enough for Oclgrind, with split sums, partial blocks, several lanes a row and a short batch.
TEST_P(EngineTest, EveryKindOfOp) {
    const Network network{130, {{18, Tanh}, {5, Linear}}};
    expectMatchesReference({network, {.rate = 0.01, .batch = 18}, 21, 2, true});
    expectMatchesReference({{3, {{17, Sigmoid}, {9, Linear}}, Loss::Huber, false},
                            {.rate = 0.1, .batch = 5, .optimizer = Optimizer::Sgd, .clip = 0.01},
                            7,
                            2});
}

TEST_P(EngineTest, EveryActivation) {
    for (const Activation activation : every<Activation>()) {
        expectMatchesReference(
            {{5, {{18, activation}, {7, activation}, {3, activation}}, Loss::Mse, false}, plainSgd});
    }
}

/// The perceptron's has one output, and a test of its own.
std::vector<Loss> lossesForAnyOutputs() {
    auto losses = every<Loss>();
    std::erase(losses, Loss::Perceptron);
    return losses;
}

TEST_P(EngineTest, EveryLossOnClasses) {
    for (const Loss loss : lossesForAnyOutputs()) {
        for (const unsigned classes : {2U, 16U, 37U}) {
            expectMatchesReference(
                {{6, {{9, Tanh}, {classes, takesLogits(loss) ? Linear : Sigmoid}}, loss, true}, plainSgd});
        }
    }
    expectMatchesReference({{6, {{9, Tanh}, {1, Linear}}, Loss::BinaryCrossEntropy, true}, plainSgd});
}

TEST_P(EngineTest, EveryLossOnNumbers) {
    for (const Loss loss : {Loss::Mse, Loss::Huber}) {
        for (const unsigned outputs : {1U, 70U}) {
            expectMatchesReference({{6, {{9, Linear}, {outputs, Linear}}, loss, false}, plainSgd});
        }
    }
}

TEST_P(EngineTest, EveryOptimizer) {
    const Network network{7, {{17, Tanh}, {4, Linear}}};
    for (const Optimizer optimizer : every<Optimizer>()) {
        TrainingSettings settings{.rate = 0.01, .batch = 19, .optimizer = optimizer, .momentum = 0.8};
        expectMatchesReference({network, settings});
        settings.l1 = 0.02;
        settings.l2 = 0.5;
        expectMatchesReference({network, settings});
        settings.clip = 0.3;
        expectMatchesReference({network, settings});
    }
}

TEST_P(EngineTest, ClippingLeavesAShortGradientAlone) {
    TrainingSettings settings = plainSgd;
    settings.clip = 1000;
    expectMatchesReference({{7, {{17, Tanh}, {4, Linear}}}, settings});
}

TEST_P(EngineTest, NoHiddenLayerAndOneSampleAStep) {
    TrainingSettings settings = plainSgd;
    settings.batch = 1;
    expectMatchesReference({{1024, {{10, Sigmoid}}, Loss::Mse, true}, settings, 3, 7, true});
}

TEST_P(EngineTest, DeepNetworkWithOneSampleAStep) {
    TrainingSettings settings{.rate = 0.001, .batch = 1, .l2 = 0.1};
    expectMatchesReference({{301, {{131, Tanh}, {19, Linear}}}, settings, 3});
    settings.clip = 0.5;
    expectMatchesReference({{301, {{131, Tanh}, {19, Linear}}}, settings, 3});
}

TEST_P(EngineTest, BatchOfSeveralPasses) {
    TrainingSettings settings = plainSgd;
    settings.batch = 8300;
    expectMatchesReference({{3, {{4, Tanh}, {2, Linear}}}, settings, 8500, 3});
}

TEST_P(EngineTest, LayersTooLargeForOneGroup) {
    expectMatchesReference({{300, {{210, Tanh}, {270, Sigmoid}, {11, Linear}}}, plainSgd, 30, 2, true});
}

TEST_P(EngineTest, MediumTiles) {
    TrainingSettings settings = plainSgd;
    settings.batch = 470;
    expectMatchesReference({{450, {{490, Tanh}, {400, Linear}}, Loss::Mse, false}, settings, 470, 1});
}

TEST_P(EngineTest, LargestTiles) {
    TrainingSettings settings = plainSgd;
    settings.batch = 70;
    expectMatchesReference({{1450, {{1030, Tanh}, {2, Linear}}}, settings, 70, 1});
    settings.batch = 1450;
    expectMatchesReference({{64, {{1030, Tanh}, {65, Linear}}, Loss::Mse, false}, settings, 1450, 1});
}

TEST_P(EngineTest, RandomShapes) {
    std::mt19937 random(2027);
    const auto upTo = [&](std::size_t most) { return 1 + static_cast<unsigned>(random() % most); };
    const auto anyOf = [&](const auto& values) { return values[upTo(values.size()) - 1]; };
    const auto size = [&] { return upTo(4) == 1 ? 16 * upTo(4) + upTo(3) - 2 : upTo(70); };
    for (unsigned trial = 0; trial < 20; ++trial) {
        Problem problem;
        problem.network.inputs = size();
        problem.network.loss = anyOf(lossesForAnyOutputs());
        problem.network.classifies = takesLogits(problem.network.loss) || upTo(2) == 1;
        for (unsigned hidden = upTo(5); hidden > 1; --hidden) {
            problem.network.layers.push_back({size(), anyOf(every<Activation>())});
        }
        problem.network.layers.push_back({size() + 1, Linear});
        problem.rows = upTo(90);
        problem.steps = 3;
        problem.bytes = upTo(2) == 1;
        problem.settings = {.rate = 0.002,
                            .batch = upTo(problem.rows),
                            .optimizer = anyOf(every<Optimizer>()),
                            .clip = upTo(3) == 1 ? 0.5 : 0,
                            .seed = trial};
        expectMatchesReference(problem);
    }
}

} // namespace
} // namespace epochscope::test
