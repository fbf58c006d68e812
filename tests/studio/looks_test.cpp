#include "studio/insight/looks.h"
#include "support/sessions.h"

#include <numeric>

namespace epochscope::test {
namespace {

using ::testing::DoubleNear;

TEST(Looks, TheCensusFindsDeadAndSaturatedNeurons) {
    Session session = sessionOf(R"({"data": {"source": "xor"},
        "layers": [{"units": 3, "activation": "relu"}, {"units": 2, "activation": "tanh"}],
        "weights": [[[1, 0, 0], [0, 0, -1], [1, 1, -99]], [[0.5, 0, 0, 0], [0, 0, 0, 9]], [[1, 0, 0], [-1, 0, 0]]]})");
    const StepTrace trace = Probe(backend(), session.run()).trace();
    const auto layers = takeCensus(session.run(), trace).layers;
    ASSERT_EQ(layers.size(), 3U);
    EXPECT_EQ(std::pair(layers[0].dead, layers[0].saturated), std::pair(2U, 0U));
    EXPECT_EQ(std::pair(layers[1].dead, layers[1].saturated), std::pair(0U, 1U));
    EXPECT_EQ(std::pair(layers[2].weights.low, layers[2].weights.high), std::pair(-1.0F, 1.0F));
    EXPECT_EQ(layers[2].weights.shares.front(), 0.25);
    const double squares =
        std::inner_product(trace.gradient.begin(), trace.gradient.begin() + 6, trace.gradient.begin(), 0.0);
    EXPECT_THAT(layers[0].gradientSize,
                ::testing::AllOf(::testing::Gt(0), DoubleNear(std::sqrt(squares / 6), 1e-6)));
}

TEST(Looks, AProjectionFindsThePlaneThatTheSamplesLieIn) {
    Session session = sessionOf(R"({"data": {"source": "moons"}, "layers": [9, 1], "activation": "linear"})");
    const auto first = studio::project(session.run(), 0, nullptr);
    EXPECT_NEAR(first.explained, 1, 1e-4);
    const auto next = studio::project(session.run(), 0, &first);
    EXPECT_NEAR(next.points.at(5).x, first.points.at(5).x, 0.02);
    EXPECT_NEAR(next.points.at(5).y, first.points.at(5).y, 0.02);
    EXPECT_EQ(studio::project(session.run(), 1, &first).points.at(5).y, 0);
}

TEST(Looks, TheErrorSurfaceIsTheLinearNeuronsBowl) {
    Session session = sessionOf(
        R"({"data": {"source": "sketch", "points": [[1, 2], [-1, 0]], "scaling": "raw", "validation": 0}, "layers": []})");
    const auto losses = studio::mapSurface(backend(), session.run(), 2).losses;
    for (unsigned cell = 0; cell < losses.values.size(); ++cell) {
        const unsigned row = cell / losses.columns;
        EXPECT_NEAR(losses.values[cell],
                    std::pow(cell % losses.columns / 4.0 - 2 - 1, 2) + std::pow(2 - row / 4.0 - 1, 2), 1e-5);
    }
}

TEST(Looks, WhatMatteredIsWhereTheShapeIsAndMistakesAreWrong) {
    Session session = sessionOf(
        R"({"data": {"source": "shapes", "noise": 0}, "layers": ["conv8x5", "pool20"], "training": {"rate": 0.01}})");
    advanceBy(session.run(), 25);
    const auto& run = session.run();
    Samples image = *run.dataset().samples;
    image.keepRows({0});
    const auto study = studio::studyImage(backend(), run.model(), image);
    EXPECT_EQ(study.answers.size(), 4U);
    const auto& relevance = study.relevance;
    const auto most = static_cast<unsigned>(
        std::ranges::max_element(relevance.values, {}, [](float value) { return std::abs(value); }) -
        relevance.values.begin());
    const auto ink = static_cast<unsigned>(std::ranges::max_element(image.bytes) - image.bytes.begin());
    EXPECT_NEAR(most % relevance.columns * 20.0 / relevance.columns, ink % 20, 8);
    EXPECT_NEAR(std::floor(1.0 * most / relevance.columns) * 20 / relevance.rows, std::floor(ink / 20.0), 8);
    EXPECT_GT(std::ranges::count(relevance.values, 0), std::ssize(relevance.values) / 2);

    const auto maps = studio::mapFeatures(run.model(), run.trainingPart().part({0}), 0);
    EXPECT_EQ(maps.filters.at(7).values.at(1), run.model().weights().at(8 + 7));
    EXPECT_EQ(maps.outputs.at(7).values.size(), 400U);

    const auto mistakes = studio::findMistakes(run);
    ASSERT_GT(mistakes.size(), 1U);
    EXPECT_GE(mistakes.front().sureness, mistakes.back().sureness);
    for (const Mistake& mistake : mistakes) {
        EXPECT_EQ(mistake.answer, classOf(run.model().predict(run.trainingPart().part({mistake.row}))));
        EXPECT_NE(mistake.answer, run.dataset().samples->targets[mistake.row]);
    }
}

} // namespace
} // namespace epochscope::test
