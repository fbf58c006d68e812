#include "support/scratch.h"
#include "support/test_device.h"
#include "workflow/csv_writing.h"
#include "workflow/data_loading.h"
#include "workflow/prediction.h"

namespace epochscope::test {
namespace {

Results finish(Session& session) {
    while (!session.run().isOver()) {
        session.run().advance();
    }
    EXPECT_EQ(session.run().failure(), "");
    return session.results();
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
        if (readDesignFile(file)["data"]["source"] == "fashion-mnist") {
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

TEST(RealTables, AreReadWithTheirPublishedCounts) {
    const Path folder = sourceFile("../shared/data/tables");
    if (!exists(folder)) {
        GTEST_SKIP() << "There is no ../shared folder with public tables.";
    }
    for (const auto& [name, rows, inputs, classes] : {std::tuple("iris.data", 150U, 4U, 3U),
                                                      {"banknote.csv", 1372, 4, 2},
                                                      {"ionosphere.data", 351, 34, 2},
                                                      {"winequality-red.csv", 1599, 11, 6},
                                                      {"airfoil-self-noise.dat", 1503, 5, 0},
                                                      {"energy-enb2012.csv", 768, 9, 0}}) {
        const auto dataset = openFile(folder / name, ignoreProgress).dataset;
        EXPECT_EQ(
            std::tuple(dataset->samples->rows, dataset->samples->width, dataset->encoding.classes.size()),
            std::tuple(rows, inputs, classes))
            << name;
    }
}

// These files were written by the release of each format, and must never be written again.
TEST(ReleasedFormats, StillOpen) {
    const Path folder = sourceFile("tests/project/released");
    const Opened project = openFile(folder / "version-1.epochscope", ignoreProgress);
    EXPECT_TRUE(openFile(folder / "version-1.json", ignoreProgress).design == project.design);
    EXPECT_EQ(project.run->history.points.size(), 41U);
    EXPECT_EQ(project.run->state.step, 40U);

    std::ostringstream csv;
    writePredictions(backend(), *project.run,
                     loadSamples(folder / "version-1.csv", project.design.data, project.run->encoding,
                                 Targets::Skipped, ignoreProgress),
                     csv);
    EXPECT_THAT(csv.str(), ::testing::AllOf(::testing::StartsWith("size,p(large),p(small)\nsmall,"),
                                            ::testing::HasSubstr("\nlarge,0.5553")));
}

} // namespace
} // namespace epochscope::test
