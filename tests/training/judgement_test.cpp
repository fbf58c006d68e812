#include "training/judgement.h"

#include "network/growth.h"
#include "network/initial_weights.h"
#include "network/layer_text.h"
#include "samples/random_samples.h"
#include "support/sessions.h"
#include "workflow/replicator.h"

#include <sstream>

namespace epochscope::test {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

TEST(Judgements, MatchWhatIsWorkedOutByHand) {
    // The answer is B where x is above 0, and the surer the larger x is. y counts for nothing.
    Session session = sessionOf(R"({"data": {"source": "points", "validation": 0, "scaling": "raw",
        "points": [[-2, 1, 0], [-1, 0, 1], [-0.5, 1, 0], [0.5, 0, 0], [1, 1, 1], [2, 0, 1], [3, 1, 1]]},
        "layers": [], "weights": [[[0, 0, 0], [1, 0, 0]]]})");
    const Judgement judgement = judge(session.run(), {"A", "B"});
    EXPECT_DOUBLE_EQ(judgement.metrics.accuracy.value(), 5.0 / 7);
    EXPECT_DOUBLE_EQ(judgement.classes[0].precision.value(), 2.0 / 3);
    EXPECT_DOUBLE_EQ(judgement.classes[1].recall.value(), 3.0 / 4);
    // Ten of the twelve pairs are in the right order, and the precision is 1, 1, 1 and 4/6.
    EXPECT_EQ(judgement.curves[0].series[0].name, "B: 0.833");
    EXPECT_EQ(judgement.curves[1].series[0].name, "B: 0.917");
    EXPECT_DOUBLE_EQ(plainBaseline(session.run().dataset()).metrics.accuracy.value(), 4.0 / 7);

    const auto importance = importanceOfInputs(backend(), session.run(), 1e9);
    EXPECT_EQ(importance[0].label, "x");
    EXPECT_NEAR(importance[0].value, 100 * (5.0 / 7 - 25.0 / 49), 3);
    EXPECT_EQ(importance[1].value, 0);
}

TEST(Baselines, TheLinearModelSolvesWhatIsLinearAndNoMore) {
    Session blobs = sessionOf(R"({"data": {"source": "blobs"}})");
    EXPECT_GT(linearBaseline(backend(), blobs.run()).metrics.accuracy, 0.97);
    Session circles = sessionOf(R"({"data": {"source": "circles"}})");
    EXPECT_LT(linearBaseline(backend(), circles.run()).metrics.accuracy, 0.75);
}

TEST(Engineering, TheApproximatorIsWithinFivePercentOnLayoutsHeldOutWhole) {
    Session session(backend(),
                    openFile(sourceFile("resources/examples/12-approximator.json"), ignoreProgress));
    const Dataset& dataset = session.run().dataset();
    std::map<std::uint32_t, int> cases;
    for (const std::uint32_t row : dataset.split.validation) {
        ++cases[row / 16];
    }
    EXPECT_EQ(dataset.samples->rows, 19'200U);
    EXPECT_THAT(cases, ::testing::Each(::testing::Pair(::testing::_, 16)));
    EXPECT_LT(finished(session).validation.value().errorOverDeviation.value(), 0.05);
}

TEST(Engineering, TheReplicatorIsWithinThreePercentAndBeatsPca) {
    Session session(backend(), openFile(sourceFile("resources/examples/13-replicator.json"), ignoreProgress));
    const auto& run = session.run();
    ASSERT_EQ(run.model().network().inputs, 662U);
    const double error = finished(session).validation.value().errorOverDeviation.value();
    EXPECT_LT(error, 0.03);
    EXPECT_LT(error, principalComponents(run.dataset(), 55).value().metrics.errorOverDeviation.value());
    EXPECT_LT(principalComponents(run.dataset(), 662).value().metrics.errorOverDeviation.value(), 1e-4);

    Replicator halves(backend(), run.model().network(), run.model().weights());
    const DeviceSamples one = run.trainingPart().part({5});
    EXPECT_THAT(halves.restore(halves.codesOf(one)), Pointwise(FloatNear(1e-4F), run.model().predict(one)));
    std::ostringstream csv;
    halves.writeCodes(one, csv);
    EXPECT_EQ(std::ranges::count(csv.str(), ','), 2 * 54);
}

TEST(Growth, KeepsTheAnswers) {
    const auto networkWith = [](const char* layers, Activation activation) {
        Network network{72, parseLayers(layers, activation), Loss::Mse, false, 6, 6};
        network.layers.push_back({3, Activation::Linear});
        return network;
    };
    const auto answersOf = [](const Network& network, const std::vector<float>& weights) {
        const auto model = backend().createModel(network, {});
        model->load({.weights = weights});
        return model->predict(backend().upload(std::make_shared<Samples>(randomSamples(network, 20, 1))));
    };
    using enum Activation;
    for (const auto& [from, to, activation, tolerance] :
         std::vector<std::tuple<const char*, const char*, Activation, float>>{
             {"5,7", "9,20", Tanh, 1e-5},
             {"conv3x3,norm,pool,6", "conv8x3,norm,pool,7", Relu, 1e-5},
             {"5,7", "5,7,7", Relu, 1e-5},
             {"conv3x3,pool,6", "conv3x3,conv4x3,pool,6", Relu, 1e-5},
             {"5", "5,dropout0.5", Relu, 1e-5},
             {"5", "5,5", Tanh, 0.03},
             {"5", "5,8", Sigmoid, 0.03},
             {"5", "5,5", Gelu, 0.03}}) {
        SCOPED_TRACE(to);
        const Network small = networkWith(from, activation);
        const Network large = networkWith(to, activation);
        const auto weights = initialWeights(small, Initialization::Automatic, 1);
        EXPECT_THAT(answersOf(large, grownWeights(small, weights, large, 1)),
                    Pointwise(FloatNear(tolerance), answersOf(small, weights)));
    }
    EXPECT_FALSE(growsInto(networkWith("5,7", Relu), networkWith("4,7", Relu)));
    EXPECT_FALSE(growsInto(networkWith("5,7", Relu), networkWith("5,3,7", Relu)));
    EXPECT_FALSE(growsInto(networkWith("5", Relu), networkWith("6", Tanh)));
}

} // namespace
} // namespace epochscope::test
