#include "support/sessions.h"
#include "training/probe.h"

namespace epochscope::test {
namespace {

Session classic(const std::string& name) {
    return {backend(), openFile(sourceFile("resources/classics/" + name + ".json"), ignoreProgress)};
}

/// Holds each step to a rule that gives how far the weights move along the sample. Returns how many moved.
int expectEachStepFollows(Run& run, const std::function<double(double sum, double target)>& pull) {
    const Samples& samples = *run.dataset().samples;
    int moves = 0;
    while (!run.isOver()) {
        const std::uint32_t row =
            run.trainingPart()
                .rows()[placesOfBatch(run.trainingPart().count(), run.settings(), run.step()).front()];
        const auto inputAt = [&](unsigned i) { return i < samples.width ? samples.input(row, i) : 1.0; };
        const auto before = run.model().weights();
        double sum = 0;
        for (unsigned i = 0; i < before.size(); ++i) {
            sum += before[i] * inputAt(i);
        }
        run.advance(1);
        const auto after = run.model().weights();
        for (unsigned i = 0; i < before.size(); ++i) {
            EXPECT_NEAR(after[i],
                        before[i] + run.settings().rate * pull(sum, samples.targets[row]) * inputAt(i), 5e-4);
        }
        moves += after != before ? 1 : 0;
    }
    return moves;
}

TEST(ClassicModels, TheLinearNeuronFollowsTheDeltaRule) {
    Session session = classic("1-linear-neuron");
    expectEachStepFollows(session.run(), [](double sum, double target) { return 2 * (target - sum); });
    EXPECT_LT(session.results().training.loss, 0.03);
}

TEST(ClassicModels, ThePerceptronMovesOnlyAtAMistakeAndThenStops) {
    Session session = classic("2-perceptron");
    const int moves = expectEachStepFollows(
        session.run(), [](double sum, double target) { return target - (sum > 0 ? 1 : 0); });
    EXPECT_THAT(moves, ::testing::AllOf(::testing::Gt(3), ::testing::Lt(100)));
    EXPECT_EQ(session.results().training.accuracy, 1);
    EXPECT_THAT([] { sessionOf(R"({"data": {"source": "blobs"}, "training": {"loss": "perceptron"}})"); },
                isRefused("two classes"));
}

TEST(ClassicModels, RadialFunctionsStartOnSamplesAndLearn) {
    Session session = classic("3-radial-functions");
    const auto weights = session.run().model().weights();
    for (std::size_t unit = 0; unit < 6; ++unit) {
        const std::array centre{weights[unit], weights[6 + unit]};
        EXPECT_FALSE(std::ranges::search(session.run().dataset().samples->floats, centre).empty());
    }
    advanceBy(session.run(), 1000);
    EXPECT_GT(session.results().validation->accuracy, 0.95);
}

double energyOf(const Pattern& state, const std::vector<float>& weights) {
    double energy = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        energy -= 0.5 * weights[i] * state[i / state.size()] * state[i % state.size()];
    }
    return energy;
}

TEST(ClassicModels, AHopfieldNetworkRecallsDownhillUntilItIsOverloaded) {
    Hopfield network =
        openFile(sourceFile("resources/classics/4-hopfield.json"), ignoreProgress).design.hopfield.value();
    const Recall recall = backend().recall(network);
    EXPECT_EQ(recall.match, 0U);
    EXPECT_THAT(recall.isKept, ::testing::ElementsAre(true, true, true));
    for (std::size_t i = 0; i < recall.weights.size(); ++i) {
        double sum = 0;
        for (const Pattern& pattern : network.patterns) {
            sum += i / 100 == i % 100 ? 0 : pattern[i / 100] * pattern[i % 100];
        }
        ASSERT_FLOAT_EQ(recall.weights[i], sum / 100);
    }
    Pattern state = network.cue;
    for (std::size_t i = 0; i < recall.flips.size(); ++i) {
        state[recall.flips[i]] *= -1;
        EXPECT_NEAR(recall.energies[i + 1], energyOf(state, recall.weights), 1e-4);
        EXPECT_LT(recall.energies[i + 1], recall.energies[i]);
    }
    EXPECT_EQ(state, network.patterns[0]);

    for (unsigned seed = 0; seed < 40; ++seed) {
        network.patterns.push_back(spoiled(Pattern(100, 1), 0.5, seed));
    }
    EXPECT_GT(std::ranges::count(backend().recall(network).isKept, false), 30);
    EXPECT_TRUE(backend().recall({}).flips.empty());
}

} // namespace
} // namespace epochscope::test
