#include "samples/generators.h"
#include "support/test_device.h"
#include "training/rate_schedule.h"

#include <gmock/gmock.h>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

Run startRun(Source source, TrainingSettings settings) {
    const DataSettings data{.source = source, .samples = 120};
    const auto dataset = std::make_shared<Dataset>(prepareDataset(generateTable(data), data));
    const bool classifies = dataset->encoding.classifies();
    return {backend(),
            dataset,
            {dataset->samples->width,
             {{8}, {classifies ? 2U : 1U, Activation::Linear}},
             classifies ? Loss::CrossEntropy : Loss::Mse,
             classifies},
            settings};
}

void finish(Run& run, std::uint64_t burst = UINT64_MAX) {
    while (!run.isOver()) {
        run.advance(burst);
        run.peek();
    }
}

std::vector<Reading> readingsOf(const Run& run) {
    std::vector<Reading> readings;
    for (const HistoryPoint& point : run.history().points) {
        readings.insert(readings.end(), {point.training, point.validation.value()});
    }
    return readings;
}

TEST(RateSchedule, HasItsDocumentedShape) {
    const auto rate = [](RateSchedule schedule, std::uint64_t step) {
        return rateAt({.rate = 2, .schedule = schedule}, step, 200);
    };
    EXPECT_EQ(rate(RateSchedule::Constant, 199), 2);
    EXPECT_EQ(rate(RateSchedule::Step, 99), 2);
    EXPECT_DOUBLE_EQ(rate(RateSchedule::Step, 100), 0.2);
    EXPECT_DOUBLE_EQ(rate(RateSchedule::Step, 150), 0.02);
    EXPECT_DOUBLE_EQ(rate(RateSchedule::Cosine, 0), 0.2);
    EXPECT_DOUBLE_EQ(rate(RateSchedule::Cosine, 10), 2);
    EXPECT_NEAR(rate(RateSchedule::Cosine, 105), 1, 1e-12);
    EXPECT_NEAR(rate(RateSchedule::Cosine, 199), 0, 1e-3);
    EXPECT_EQ(rateAt({.rate = 2, .schedule = RateSchedule::Cosine}, 0, 1), 2);
}

TEST(Cadence, IsTheSameFromAnyStepAndThinsOut) {
    const Cadence cadence(422, 54'000, 6000);
    for (std::uint64_t step = 0, stop = 0; step < 20'000; ++step) {
        stop = step == stop ? cadence.nextAfter(step).step : stop;
        ASSERT_GT(stop, step);
        ASSERT_EQ(cadence.nextAfter(step).step, stop);
    }
    EXPECT_TRUE(cadence.nextAfter(421).validates);
    EXPECT_FALSE(cadence.nextAfter(0).validates);
    int points = 0;
    for (std::uint64_t step = 0; step < 1'000'000'000'000; step = cadence.nextAfter(step).step) {
        ++points;
    }
    EXPECT_LT(points, 4000);
}

TEST(Runs, LearnAndDoNotDependOnTheirBursts) {
    const TrainingSettings settings{
        .rate = 0.03, .batch = 10, .epochs = 30, .schedule = RateSchedule::Cosine};
    auto fast = startRun(Source::Circles, settings);
    auto slow = startRun(Source::Circles, settings);
    finish(fast);
    finish(slow, 3);
    EXPECT_EQ(fast.step(), 300U);
    EXPECT_EQ(fast.samplesSeen(), 96U * 30);
    EXPECT_GT(fast.history().points.back().training.measure, 0.95);
    EXPECT_TRUE(fast.model().save() == slow.model().save());
    EXPECT_TRUE(readingsOf(fast) == readingsOf(slow));
}

TEST(Runs, TakeLiveEditsFromTheNextStepAndMarkThem) {
    TrainingSettings settings{.rate = 0.03, .batch = 1000, .epochs = 5};
    auto run = startRun(Source::Xor, settings);
    run.advance(1);
    const auto before = run.model().weights();
    settings.rate = 0;
    run.retune(settings);
    finish(run);
    EXPECT_EQ(run.step(), 5U);
    EXPECT_EQ(run.model().weights(), before);
    ASSERT_EQ(run.history().edits.size(), 1U);
    const Edit& edit = run.history().edits[0];
    EXPECT_EQ(std::tuple(edit.step, edit.key, edit.value), std::tuple(1, "rate", "0"));
}

TEST(Runs, KeepTheirWeightsOnAnotherDevice) {
    auto run = startRun(Source::Xor, {.rate = 0.03, .batch = 10, .epochs = 2});
    run.advance(1);
    const ModelState before = run.model().save();
    Backend other(listDevices().back(), userProgramCache());
    run.moveTo(other);
    EXPECT_TRUE(run.model().save() == before);
    finish(run);
    EXPECT_EQ(run.step(), 20U);
    EXPECT_EQ(run.history().edits.at(0).key, "device");
}

TEST(Runs, StopWhenTheLossTurnsNanAndSayWhy) {
    auto run =
        startRun(Source::Curve, {.rate = 1000, .batch = 10, .epochs = 1000, .optimizer = Optimizer::Sgd});
    finish(run);
    EXPECT_TRUE(run.diverged());
    EXPECT_LT(run.step(), 100U);
    EXPECT_THAT(run.failure(), HasSubstr("Lower the rate from 1000 to about 100"));
}

TEST(Metrics, AreInTheUsersUnits) {
    const auto model = backend().createModel({1, {{1, Activation::Linear}}, Loss::Mse, false}, {});
    model->load({.weights = {1, 0}});
    const DeviceSamples data = backend().upload(std::make_shared<Samples>(
        Samples{.rows = 2, .width = 1, .floats = {-2, 1.5}, .bytes = {}, .targets = {-2, 2}}));
    Encoding encoding;
    encoding.targets = {{"y", 0, 100, 10}};
    const Metrics metrics = measureMetrics(*model, data, encoding);
    EXPECT_DOUBLE_EQ(metrics.loss, 0.125);
    EXPECT_DOUBLE_EQ(metrics.meanAbsoluteError.value(), 2.5);
    EXPECT_DOUBLE_EQ(metrics.rootMeanSquaredError.value(), 10 * std::sqrt(0.125));
    EXPECT_DOUBLE_EQ(metrics.rSquared.value(), 1 - 0.125 / 4);
    EXPECT_DOUBLE_EQ(metrics.errorOverDeviation.value(), 0.125);
}

} // namespace
} // namespace epochscope::test
