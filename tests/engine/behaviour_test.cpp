#include "engine/engine_fixture.h"
#include "support/test_device.h"

#include <cmath>

namespace epochscope::test {
namespace {

using enum Activation;

Problem smallProblem() {
    return {{5, {{20, Relu}, {3, Linear}}}, {.rate = 0.01, .batch = 8}, 21};
}

TEST_P(EngineTest, BurstLengthsAndCheckpointsChangeNothing) {
    const Problem problem = smallProblem();
    const DeviceSamples data = upload(samplesOf(problem));
    const auto straight = createModel(problem, Schedule::OneGroup);
    const auto scores = straight->train(data, std::vector(10, 0.01));

    ModelState state = createModel(problem, Schedule::Launches)->save();
    for (const std::size_t steps : {1, 4, 2, 3}) {
        const auto resumed = createModel(problem, steps % 2 == 0 ? Schedule::OneGroup : Schedule::Launches);
        resumed->load(state);
        resumed->evaluate(data);
        const Score last = resumed->train(data, std::vector(steps, 0.01)).back();
        state = resumed->save();
        EXPECT_EQ(last.lossSum, scores.at(state.step - 1).lossSum);
    }
    EXPECT_TRUE(state == straight->save());
}

TEST_P(EngineTest, AnEpochSeesEachRowOfItsPartOnceInANewOrder) {
    const Problem problem = smallProblem();
    const DeviceSamples part = upload(samplesOf(problem)).part({20, 3, 4, 9, 11, 12, 0, 15, 16, 17, 18});
    const auto model = createModel(problem, Schedule::Automatic);
    const auto scores = model->train(part, std::vector(4, 0.0));
    const double whole = model->evaluate(part).lossSum;
    EXPECT_EQ(scores[1].rows, 3U);
    EXPECT_NEAR(scores[0].lossSum + scores[1].lossSum, whole, 1e-4);
    EXPECT_NEAR(scores[2].lossSum + scores[3].lossSum, whole, 1e-4);
    EXPECT_GT(std::abs(scores[1].lossSum - scores[3].lossSum), 1e-3);
}

TEST_P(EngineTest, ASpecializedProgramTakesOverWithTheSameBits) {
    const Problem problem = smallProblem();
    const DeviceSamples data = upload(samplesOf(problem));
    const auto general = createModel(problem, Schedule::OneGroup);
    general->train(data, std::vector(9, 0.01));
    for (const Schedule schedule : {Schedule::OneGroup, Schedule::Launches}) {
        const auto model = createModel(problem, schedule);
        model->train(data, std::vector(4, 0.01));
        model->specialize(Urgency::Now);
        model->train(data, std::vector(5, 0.01));
        const bool isForCpu = GetParam().variant.body == TileBody::CpuVectors;
        EXPECT_EQ(model->isSpecialized(),
                  isForCpu ? schedule == Schedule::OneGroup : device().type != DeviceType::Cpu);
        EXPECT_TRUE(model->save() == general->save());
    }
}

TEST_P(EngineTest, NoActivationHidesNan) {
    for (std::size_t i = 0; i < choicesOf(Activation{}).size(); ++i) {
        Problem problem = smallProblem();
        problem.network.layers[0].activation = static_cast<Activation>(i);
        const auto model = createModel(problem, Schedule::Automatic);
        ModelState state = model->save();
        state.weights[0] = std::nanf("");
        model->load(state);
        EXPECT_TRUE(std::isnan(model->train(upload(samplesOf(problem)), std::vector(1, 0.01))[0].lossSum))
            << problem;
    }
}

TEST_P(EngineTest, HugeLogitsGiveAFiniteLoss) {
    for (const Loss loss : {Loss::CrossEntropy, Loss::BinaryCrossEntropy}) {
        const auto model = createModel({{1, {{2, Linear}}, loss, true}, {.batch = 1}}, Schedule::Automatic);
        model->load({.weights = {1024, -1024, 0, 0}});
        const Score score =
            model->evaluate(upload({.rows = 1, .width = 1, .floats = {1}, .bytes = {}, .targets = {1}}));
        EXPECT_NEAR(score.loss(), loss == Loss::CrossEntropy ? 2048 : 1024, 2);
    }
}

TEST_P(EngineTest, PredictsWithoutTargets) {
    const Problem problem = smallProblem();
    Samples samples = samplesOf(problem);
    const auto model = createModel(problem, Schedule::Automatic);
    const auto expected = model->predict(upload(samples));
    samples.targets.clear();
    const auto layers = model->activations(upload(samples));
    ASSERT_EQ(layers.size(), 2U);
    EXPECT_EQ(layers[0].size(), 21U * 20);
    EXPECT_EQ(layers[1], expected);
    EXPECT_THROW(model->evaluate(upload(samples)), std::invalid_argument);
}

} // namespace
} // namespace epochscope::test
