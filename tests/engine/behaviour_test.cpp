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

TEST_P(EngineTest, EachOfAFlockGetsTheWeightsThatItWouldHaveAlone) {
    Problem problem = smallProblem();
    const DeviceSamples data = upload(samplesOf(problem));
    for (const Schedule schedule : {Schedule::OneGroup, Schedule::Launches}) {
        std::vector<std::unique_ptr<Model>> owned;
        std::vector<Model*> flock;
        for (unsigned seat = 0; seat < 3; ++seat) {
            problem.settings.seed = seat;
            problem.settings.rate = 0.01 * (seat + 1);
            flock.push_back(owned
                                .emplace_back(createModel(problem, schedule,
                                                          {seat, 3, seat > 0 ? flock.front() : nullptr}))
                                .get());
        }
        const auto scores = Model::train(flock, data, std::vector(7, 0.5));
        const auto evaluated = Model::evaluate(flock, data);
        for (unsigned seat = 0; seat < 3; ++seat) {
            problem.settings = flock[seat]->settings();
            const auto alone = createModel(problem, Schedule::Automatic);
            EXPECT_TRUE(alone->train(data, std::vector(7, 0.5 * problem.settings.rate)) == scores[seat]);
            EXPECT_TRUE(alone->save() == flock[seat]->save());
            EXPECT_TRUE(alone->evaluate(data) == evaluated[seat]);
        }
    }
}

TEST_P(EngineTest, AReplicatorsTargetsAreItsInputs) {
    for (const bool bytes : {false, true}) {
        expectMatchesReference({{21, {{4, Tanh}, {21, Sigmoid}}, Loss::Huber, false, 0, 0, true},
                                {.rate = 0.1, .batch = 8, .optimizer = Optimizer::Sgd},
                                21,
                                4,
                                bytes});
    }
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
    for (const Schedule schedule : {Schedule::OneGroup, Schedule::Launches, Schedule::Resident}) {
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

TEST_P(EngineTest, WeightsKeptInRegistersGiveTheSameBits) {
    const Problem problem{{300, {{10, Sigmoid}}, Loss::Mse, true}, {.rate = 0.01, .batch = 1}, 5};
    const DeviceSamples data = upload(samplesOf(problem));
    const auto general = createModel(problem, Schedule::Launches);
    const auto model = createModel(problem, Schedule::OneGroup);
    if (device().type == DeviceType::Cpu) {
        GTEST_SKIP() << "Only a GPU keeps weights in registers.";
    }
    model->specialize(Urgency::Now);
    for (Model* trained : {general.get(), model.get()}) {
        trained->train(data, std::vector(7, 0.01));
    }
    EXPECT_TRUE(model->isSpecialized());
    EXPECT_TRUE(model->save() == general->save());
}

TEST_P(EngineTest, EveryKindOfSpecializedProgramGivesTheSameBits) {
    if (device().type == DeviceType::Cpu || GetParam().variant.groupSize < 256) {
        GTEST_SKIP() << "Only a GPU has these programs.";
    }
    const TrainingSettings clipped{.rate = 0.01, .batch = 9, .clip = 0.5};
    const std::vector<std::pair<Problem, Schedule>> cases{
        {{{16, {{64, Relu}, {64, Relu}, {26, Linear}}}, {.rate = 0.01, .batch = 32}, 99}, Schedule::OneGroup},
        {{{16, {{64, Tanh}, {40, Relu}, {26, Linear}}}, {.rate = 0.01, .batch = 32}, 99}, Schedule::Resident},
        {{{21, {{4, Tanh}, {21, Sigmoid}}, Loss::Huber, false, 0, 0, true}, clipped, 21, 4, true},
         Schedule::OneGroup},
        {{{2, {{8, Tanh}, {8, Tanh}, {2, Linear}}}, {.rate = 0.01, .batch = 10}, 33}, Schedule::OneGroup},
        {imageProblem({2, 4, 5}, "conv3x3,norm,pool,6", 29), Schedule::OneGroup},
        {{{1300, {{1030, Tanh}, {1100, Relu}, {2, Linear}}}, {.rate = 0.001, .batch = 1450}, 1450},
         Schedule::Launches}};
    for (const auto& [problem, schedule] : cases) {
        const DeviceSamples data = upload(samplesOf(problem));
        const auto general = createModel(problem, Schedule::Launches);
        const auto model = createModel(problem, schedule);
        model->specialize(Urgency::Now);
        for (const std::size_t steps : {7, 1, 4}) {
            EXPECT_TRUE(general->train(data, std::vector(steps, 0.001)) ==
                        model->train(data, std::vector(steps, 0.001)))
                << problem;
        }
        EXPECT_TRUE(model->isSpecialized()) << problem;
        EXPECT_TRUE(model->save() == general->save()) << problem;
    }
}

TEST_P(EngineTest, StreamedSamplesGiveTheSameBits) {
    Problem problem = imageProblem({2, 4, 5}, "conv3x3,dropout0.2,6", 29);
    problem.settings.batch = 4;
    problem.settings.shift = 1;
    const Rows rows{28, 3, 4, 9, 11, 12, 0, 15, 16, 17, 18, 1, 2, 5, 6, 7, 20, 21, 22};
    const DeviceSamples whole = upload(samplesOf(problem)).part(rows);
    const auto expected = createModel(problem, Schedule::Launches);
    expected->train(whole, std::vector(13, 0.01));
    for (const auto& [room, schedule] : {std::pair(1, Schedule::Resident), {2700, Schedule::OneGroup}}) {
        const DeviceSamples streamed = upload(samplesOf(problem), room).part(rows);
        ASSERT_TRUE(streamed.streams());
        const auto model = createModel(problem, schedule);
        model->train(streamed, std::vector(2, 0.01));
        model->specialize(device().type == DeviceType::Cpu ? Urgency::IfCached : Urgency::Now);
        model->train(streamed, std::vector(11, 0.01));
        EXPECT_TRUE(model->save() == expected->save());
        EXPECT_EQ(model->evaluate(streamed).lossSum, expected->evaluate(whole).lossSum);
        EXPECT_EQ(model->predict(streamed), expected->predict(whole));
    }
}

TEST_P(EngineTest, NoImageLayerHidesNan) {
    for (const char* layers : {"conv2x1,pool", "conv2x1,pool3", "conv2x1,norm", "conv2x1,dropout0.9"}) {
        const Problem problem = imageProblem({1, 6, 6}, layers, 4);
        Samples samples = samplesOf(problem);
        samples.floats[1] = std::nanf("");
        const auto model = createModel(problem, Schedule::Automatic);
        EXPECT_TRUE(std::isnan(model->train(upload(samples), std::vector(1, 0.01))[0].lossSum)) << layers;
    }
}

TEST_P(EngineTest, ShowsAConvolutionsOutputsEvenWhereAPoolIsFoldedIn) {
    const Problem problem = imageProblem({1, 2, 2}, "conv3x3,pool", 18);
    const auto layers = createModel(problem, Schedule::Automatic)->activations(upload(samplesOf(problem)));
    ASSERT_EQ(layers[0].size(), 18U * 4 * 3);
    ASSERT_EQ(layers[1].size(), 18U * 3);
    for (std::size_t i = 0; i < layers[1].size(); ++i) {
        const float* window = &layers[0][i / 3 * 12 + i % 3];
        EXPECT_EQ(layers[1][i], std::max({window[0], window[3], window[6], window[9]}));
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
