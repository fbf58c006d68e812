#include "support/scratch.h"
#include "support/test_device.h"
#include "workflow/branching.h"
#include "workflow/csv_writing.h"
#include "workflow/data_loading.h"
#include "workflow/prediction.h"

#include <fmt/core.h>

namespace epochscope::test {
namespace {

Results finish(Session& session) {
    while (!session.run().isOver()) {
        session.run().advance();
    }
    EXPECT_EQ(session.run().failure(), "");
    return session.results();
}

TEST(Rewinding, FarBeyondTheEndReachesTheLastMoment) {
    EXPECT_EQ(nearestOf({{1, 0}, {1, 7190}, {1, 7200}}, 1e18), (Moment{1, 7200}));
}

TEST(Csv, TextStaysText) {
    EXPECT_EQ(csvCell("plain"), "plain");
    EXPECT_EQ(csvCell("-1"), "-1");
    EXPECT_EQ(csvCell("=1+1"), "'=1+1");
    EXPECT_EQ(csvCell("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
}

TEST(Sessions, GoOnFromAProjectAsIfNeverStopped) {
    const Scratch scratch;
    const Opened opened = openFile(scratch.write("t.csv", twoClassCsv(100)), ignoreProgress);
    Session session(backend(), opened);
    session.run().advance(1);
    TrainingSettings edited = opened.design.training;
    edited.rate = 0.0123;
    edited.schedule = RateSchedule::Step;
    session.retune(edited);
    session.run().advance(1);
    session.save(scratch / "p.epochscope");

    Session resumed(backend(), openFile(scratch / "p.epochscope", ignoreProgress));
    EXPECT_EQ(resumed.run().step(), 2U);
    EXPECT_EQ(finish(resumed).weightsSha256, finish(session).weightsSha256);

    scratch.write("t.csv", twoClassCsv(101));
    EXPECT_THAT([&] { openFile(scratch / "p.epochscope", ignoreProgress); }, isRefused("data has changed"));
}

TEST(Sessions, LearnTwoClassesUnderEveryLoss) {
    const Scratch scratch;
    const std::string file = pathText(scratch.write("t.csv", twoClassCsv(200)));
    for (const Choice& loss : choicesOf(Loss{})) {
        Session session(
            backend(),
            openDesign({{"data", {{"file", file}}}, {"training", {{"loss", loss.name}}}}, ignoreProgress));
        EXPECT_GT(finish(session).validation.value().accuracy, 0.9) << loss.name;
    }
}

TEST(Examples, AllLearnWhatTheyPromise) {
    for (const auto& file : std::filesystem::directory_iterator(sourceFile("resources/examples"))) {
        // These have tests of their own.
        if (const Json source = readDesignFile(file)["data"]["source"];
            source == "fashion-mnist" || source == "airframes") {
            continue;
        }
        Session session(backend(), openFile(file, ignoreProgress));
        const Metrics metrics = finish(session).validation.value();
        // The moons overlap on purpose.
        const double least = session.startingDesign().data.source == Source::Moons ? 0.79 : 0.88;
        EXPECT_GT(metrics.accuracy ? metrics.accuracy : metrics.rSquared, least) << file;
    }
}

TEST(Examples, ReachTheirAccuracyOnFashionMnist) {
    try {
        fashionMnistFolder();
    } catch (const InputError& error) {
        GTEST_SKIP() << error.what();
    }
    Session deep(backend(), openFile(sourceFile("resources/examples/8-fashion-mnist.json"), ignoreProgress));
    EXPECT_GE(finish(deep).test.value().accuracy, 0.88);
    Session classic(backend(),
                    openFile(sourceFile("resources/examples/9-first-network.json"), ignoreProgress));
    EXPECT_EQ(classic.run().model().network().inputs, 1024U);
    EXPECT_GE(finish(classic).test.value().accuracy, 0.8);
    Session convolutional(backend(),
                          openFile(sourceFile("resources/examples/10-convolutions.json"), ignoreProgress));
    EXPECT_GE(finish(convolutional).test.value().accuracy, 0.9);
}

TEST(Sessions, EndOnTheWeightsThatDidBestInValidation) {
    const Scratch scratch;
    std::string noise = "a,b,y\n";
    for (int row = 0; row < 80; ++row) {
        noise += fmt::format("{},{},{}\n", std::sin(row * 1.3), std::sin(row * 2.9), std::sin(row * row));
    }
    Session session(backend(), openFile(scratch.write("noise.csv", noise), ignoreProgress));
    const Results results = finish(session);
    const auto& points = session.run().history().points;
    const auto errorOf = [](const HistoryPoint& point) { return point.validation.value().measure; };
    const HistoryPoint best = std::ranges::min(std::span(points).subspan(1), {}, errorOf);
    EXPECT_EQ(session.run().keptStep(), best.step);
    EXPECT_NEAR(results.validation.value().loss, best.validation.value().loss, 1e-5);
    EXPECT_EQ(session.run().step(), session.run().totalSteps());
}

TEST(Sessions, WithBalancedClassesGiveARareOneItsShare) {
    const Scratch scratch;
    std::string csv = "x,y\n";
    for (int row = 0; row < 200; ++row) {
        csv += fmt::format("{},{}\n", row / 10 % 2, row % 10 == 0 ? "rare" : "usual");
    }
    const std::string file = pathText(scratch.write("t.csv", csv));
    for (const auto& [weights, share] : {std::pair("equal", 0.1), {"balanced", 0.5}}) {
        Session session(backend(), openDesign({{"data", {{"file", file}, {"validation", 0}}},
                                               {"layers", Json::array()},
                                               {"training", {{"class-weights", weights}, {"rate", 0.05}}}},
                                              ignoreProgress));
        finish(session);
        EXPECT_NEAR(session.run().model().predict(session.run().trainingPart()).front(), share, 0.02)
            << weights;
    }
}

// These files were written by the release of each format, and must never be written again.
TEST(ReleasedFormats, StillOpen) {
    const Path folder = sourceFile("tests/project/released");
    const Opened project = openFile(folder / "version-1.epochscope", ignoreProgress);
    EXPECT_TRUE(openFile(folder / "version-1.json", ignoreProgress).design == project.design);
    EXPECT_EQ(project.run->state.history.points.size(), 41U);
    EXPECT_EQ(project.run->state.model.step, 40U);

    std::ostringstream csv;
    const Samples samples = loadSamples(folder / "version-1.csv", project.design.data, project.run->encoding,
                                        Targets::Skipped, ignoreProgress)
                                .samples;
    writePredictions(project.run->encoding, predictWith(backend(), *project.run, samples), samples.rows, {},
                     csv);
    EXPECT_THAT(csv.str(), ::testing::AllOf(::testing::StartsWith("size,p(large),p(small)\nsmall,"),
                                            ::testing::HasSubstr("\nlarge,0.5553")));
}

} // namespace
} // namespace epochscope::test
