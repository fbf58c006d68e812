#include "samples/drawn.h"
#include "support/sessions.h"

#include <fmt/core.h>

namespace epochscope::test {
namespace {

TEST(ByHand, ANeuronThatIsOffStaysSilentAndComesBackAsItWas) {
    for (const char* layers :
         {R"("blobs"}, "layers": [3, 3], "activation": "sigmoid")",
          R"("blobs"}, "layers": [3, 3], "activation": "tanh")", R"("blobs"}, "layers": ["rbf3", "rbf3"])",
          R"("shapes"}, "layers": ["conv3x3", "norm", "pool4", 3], "activation": "sigmoid")"}) {
        SCOPED_TRACE(layers);
        Session session = sessionOf(fmt::format(
            R"({{"data": {{"samples": 60, "source": {}, "training": {{"l2": 0.01, "l1": 0.01}}}})", layers));
        auto& run = session.run();
        advanceBy(run, 10);
        const std::size_t last = run.model().network().layers.size() - 2;
        const auto before = run.model().weights();
        run.switchNeuron({0, 1}, false);
        run.switchNeuron({last, 2}, false);
        run.switchNeuron({0, 1}, true);
        run.switchNeuron({last, 2}, true);
        EXPECT_EQ(run.model().weights(), before);

        run.switchNeuron({0, 1}, false);
        advanceBy(run, 20);
        ASSERT_FALSE(run.diverged());
        const auto outputs = run.model().activations(run.trainingPart()).at(last - 1);
        for (std::size_t i = 1; i < outputs.size(); i += 3) {
            ASSERT_EQ(outputs[i], 0);
        }
        EXPECT_NE(outputs[0], 0);
        run.switchNeuron({0, 1}, true);
        EXPECT_EQ(run.model().weights()[1], before[1]);
        EXPECT_NE(run.model().weights()[0], before[0]);
        EXPECT_THAT([&] { run.switchNeuron({last + 1, 0}, false); }, isRefused("output"));
    }
}

TEST(ByHand, PointsChangeUnderARunThatThenSavesAndReopens) {
    const Scratch scratch;
    Opened opened = openDesign(
        parseJson(
            R"({"data": {"source": "moons", "samples": 50, "features": ["x", "xy", "sin-y"]}, "layers": [4]})"),
        ignoreProgress);
    Session session(backend(), opened);
    advanceBy(session.run(), 30);
    session.run().setFrozen(0, true);
    const auto weights = session.run().model().weights();
    static_cast<DataSettings&>(opened.design.data) = asDrawn(opened.design.data, *opened.dataset);
    const Split before = prepareDrawn(opened.design.data).split;
    opened.design.data.points.push_back({0.5, 0.5, 1});
    opened.dataset = std::make_shared<Dataset>(prepareDrawn(opened.design.data));
    EXPECT_TRUE(std::ranges::includes(opened.dataset->split.validation, before.validation));
    EXPECT_TRUE(std::ranges::includes(opened.dataset->split.training, before.training));
    session.follow(opened);
    EXPECT_EQ(session.run().model().weights(), weights);
    advanceBy(session.run(), 5);
    EXPECT_EQ(session.run().model().weights().front(), weights.front());
    EXPECT_NE(session.run().model().weights().back(), weights.back());

    session.run().switchNeuron({0, 2}, false);
    session.save(scratch / "p.epochscope");
    Session reopened(backend(), openFile(scratch / "p.epochscope", ignoreProgress));
    EXPECT_EQ(reopened.run().dataset().samples->rows, 51U);
    EXPECT_EQ(reopened.results().training.loss, session.results().training.loss);
    EXPECT_TRUE(reopened.run().model().frozenLayers().contains(0));
    reopened.run().switchNeuron({0, 2}, true);
    EXPECT_EQ(reopened.run().model().weights().at(2), weights.at(2));
}

TEST(ByHand, FeaturesAreMadeFromTheInputsAndTypedWeightsMustFit) {
    Session session = sessionOf(R"({"data": {"source": "points", "points": [[0.5, -2, 1]], "scaling": "raw",
        "features": ["y", "x^2", "y^2", "xy", "sin-x"]}, "layers": [], "weights": [[[1, 2, 3, 4, 5, 6], [0, 0, 0, 0, 0, 0.1]]]})");
    EXPECT_THAT(session.run().dataset().samples->floats, ::testing::ElementsAre(-2, 0.25, 4, -1, 1));
    EXPECT_THAT(session.run().model().weights(),
                ::testing::ElementsAre(1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0.1F));
    EXPECT_EQ(typedFrom(session.run().model().weights(), session.run().model().network()),
              session.startingDesign().weights);
    EXPECT_THAT([] { sessionOf(R"({"data": {"source": "xor"}, "weights": [[[1]]]})"); },
                isRefused("do not fit"));
    EXPECT_THAT([] { sessionOf(R"({"data": {"source": "curve", "features": ["xy"]}})"); },
                isRefused("those with y"));
    EXPECT_THAT([] { sessionOf(R"({"data": {"source": "points"}})"); }, isRefused("no points"));
}

} // namespace
} // namespace epochscope::test
