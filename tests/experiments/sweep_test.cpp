#include "experiments/sweep.h"

#include "experiments/effects.h"
#include "experiments/rate_finder.h"
#include "support/sessions.h"
#include "workflow/defaults.h"

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

class Sweeps : public ::testing::Test {
protected:
    std::vector<RunSummary> sweep(const SweepPlan& plan) {
        DataShelf shelf(opened);
        const std::int64_t number = addSweep(project, base, opened, plan, shelf);
        runSweep(backend(), project, number, shelf, ignoreProgress);
        return runsOfSweep(project, number);
    }

    Scratch scratch;
    Path project = scratch / "p.epochscope";
    Json base = parseJson(
        R"({"data": {"source": "moons", "samples": 400, "noise": 0.5}, "layers": [12, "dropout0.1", 8],
                              "training": {"rate": 0.01, "epochs": 20, "batch": 13, "keep": "best"}})");
    Opened opened = openDesign(base, ignoreProgress);
};

TEST_F(Sweeps, EachRunEndsOnTheWeightsThatItWouldHaveAlone) {
    const auto runs = sweep({{parseVariation("rate", "0.01, 0.03"),
                              parseVariation("layers", "7/33,dropout0.2,9"), parseVariation("l2", "0,0.01")},
                             3,
                             0,
                             0,
                             true});
    ASSERT_EQ(runs.size(), 24U);
    EXPECT_EQ(
        std::ranges::count(runs, RunStatus::Finished, [](const RunSummary& run) { return run.facts.status; }),
        6);
    for (const RunSummary& run : runs) {
        Session alone(backend(), {run.design, opened.dataset, nullptr});
        advanceBy(alone.run(), run.facts.step);
        EXPECT_GE(4 * run.facts.step, alone.run().totalSteps());
        EXPECT_TRUE(readRun(project, run.number).state.model == alone.run().model().save())
            << "run " << run.number;
    }
    EXPECT_EQ(openRun(project).facts.status, RunStatus::Finished);
    EXPECT_FALSE(effectsOf(Comparison(runs)).empty());
}

TEST_F(Sweeps, FoldsValidateEachSampleOnce) {
    std::vector<int> times(400);
    for (const RunSummary& run : sweep({{}, 1, 5})) {
        const auto dataset = DataShelf().get(run.design.data);
        EXPECT_EQ(dataset->split.validation.size(), 80U);
        for (const std::uint32_t row : dataset->split.validation) {
            ++times[row];
        }
    }
    EXPECT_THAT(times, ::testing::Each(1));
}

TEST_F(Sweeps, DrawRangesAtRandom) {
    std::set<double> rates;
    for (const RunSummary& run : sweep({{parseVariation("rate", "1e-4..0.1")}, 1, 0, 12})) {
        rates.insert(run.design.training.rate);
    }
    EXPECT_EQ(rates.size(), 12U);
    EXPECT_THAT(*rates.begin(), ::testing::AllOf(::testing::Ge(1e-4), ::testing::Lt(1e-3)));
    EXPECT_LE(*rates.rbegin(), 0.1);
}

TEST_F(Sweeps, CallADifferenceWithinTheSpreadThat) {
    EXPECT_THAT(Comparison(sweep({{parseVariation("rate", "0.01,0.011")}, 5})).verdict(),
                HasSubstr("within the seeds' spread"));
    EXPECT_THAT(Comparison(sweep({{parseVariation("rate", "0.01,0")}, 5})).verdict(),
                ::testing::AllOf(HasSubstr("rate 0.01 ("), HasSubstr("larger than the seeds' spread")));
    EXPECT_THAT(Comparison(sweep({{parseVariation("rate", "0.01,0")}})).verdict(), HasSubstr("luck"));
}

TEST_F(Sweeps, PlotNoAccuracyBesideAMeanError) {
    auto runs = sweep({{parseVariation("noise", "0.9,0")}});
    ASSERT_EQ(effectsOf(Comparison(runs)).size(), 1U);
    runs.front().facts.classifies = false;
    EXPECT_TRUE(effectsOf(Comparison(runs)).empty());
}

TEST_F(Sweeps, PlotASettingThatChangesTheSamplesButRankNoneAcrossIt) {
    const auto runs = sweep({{parseVariation("noise", "0.9,0"), parseVariation("rate", "0.01,0")}});
    const Comparison comparison(runs);
    EXPECT_EQ(comparison.winner()->design.data.noise, 0);
    EXPECT_THAT(comparison.verdict(), HasSubstr("other samples"));
    const auto plots = effectsOf(comparison);
    ASSERT_EQ(plots.size(), 2U);
    EXPECT_EQ(plots[0].xName, "noise");
    EXPECT_EQ(plots[0].series.front().points.size(), 4U);
    EXPECT_EQ(plots[1].series.front().points.size(), 2U);
}

TEST_F(Sweeps, RefuseWhatMakesNoSenseBeforeWritingAnything) {
    EXPECT_THAT([] { parseVariation("task", "regress"); }, isRefused("cannot be varied"));
    EXPECT_THAT([&] { sweep({{parseVariation("data-seed", "1,2")}, 1, 0, 0, true}); },
                isRefused("other samples"));
    EXPECT_THAT([] { parseVariation("rate", "fast"); }, isRefused("rate"));
    EXPECT_THAT([] { parseVariation("rate", " "); }, isRefused("No values"));
    EXPECT_THAT([&] { sweep({{parseVariation("rate", "0.1..1")}}); }, isRefused("at random"));
    EXPECT_THAT([&] { sweep({{parseVariation("rate", "1,2")}, 9000}); }, isRefused("18000 runs"));
    EXPECT_THAT([&] { sweep({{parseVariation("layers", "8/conv4x3")}}); }, isRefused("needs an image"));
    EXPECT_FALSE(exists(project));
}

TEST_F(Sweeps, TheRateFinderSuggestsOneThatLearns) {
    opened.design.training.rate = findRate(backend(), opened, ignoreProgress).rate.value();
    Session session(backend(), opened);
    EXPECT_GT(finished(session).validation->accuracy, 0.9);
}

} // namespace
} // namespace epochscope::test
