#include "charts/chart_panel.h"
#include "common/file_dialogs.h"
#include "support/programs.h"
#include "ui/window_fixture.h"
#include "window/recent_files.h"

#include <QComboBox>

#include <ctime>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

TEST_F(Window, GoesFromTheGalleryToAFinishedRunThatPaceAndPausesDoNotChange) {
    startExample("spirals");
    click("train");
    ASSERT_TRUE(reaches(State::Paused));
    click("step");
    click("train");
    QTest::keyClick(&find("pace"), Qt::Key_End);
    ASSERT_TRUE(reaches(State::Finished));

    const Results results = studio.snapshot().results.value();
    EXPECT_GT(results.validation.value().accuracy, 0.9);
    EXPECT_THAT(banner(), HasSubstr("Finished"));
    EXPECT_THAT(find("status").accessibleName().toStdString(), HasSubstr("epoch 300 of 300"));
    EXPECT_FALSE(studio.snapshot().pictures->answers.values.empty());

    studio.document().save(scratch / "d.json");
    EXPECT_EQ(
        runProgram("epochscope-cli", {"train", "d.json", "--json"}, scratch / "").json().at("weights_sha256"),
        results.weightsSha256);
}

TEST_F(Window, PausesStepsAndResets) {
    startExample("spirals");
    press(Qt::Key_F5);
    EXPECT_FALSE(studio.isTraining());
    ASSERT_TRUE(reaches(State::Paused));
    const std::uint64_t paused = studio.snapshot().step;

    QTest::qWait(200);
    const std::clock_t before = std::clock();
    QTest::qSleep(500);
    EXPECT_LT(static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC, 0.05)
        << "a paused run uses the processor";

    click("step");
    ASSERT_TRUE(passesStep(paused));
    EXPECT_EQ(studio.snapshot().step, paused + 1);
    EXPECT_EQ(studio.snapshot().history.points.back().step, paused + 1);
    click("reset");
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_EQ(studio.snapshot().step, 0U);
}

TEST_F(Window, MarksLiveEditsAndSavesItsCharts) {
    startExample("spirals");
    const std::uint64_t run = studio.snapshot().run;
    type("rate", "0,005");
    type("l2", "1e-4");
    ASSERT_TRUE(eventually([&] { return studio.snapshot().history.edits.size() == 2; }));
    ASSERT_TRUE(passesStep(studio.snapshot().step + 50));
    EXPECT_EQ(studio.snapshot().run, run);

    auto* chart = window.findChild<ui::ChartPanel*>();
    chart->saveTable(qString(scratch / "c.csv"));
    ui::savePicture(*chart, qString(scratch / "c.png"));
    EXPECT_THAT(contentOf(scratch / "c.csv"), ::testing::AllOf(::testing::StartsWith("step,epoch,seconds"),
                                                               HasSubstr("rate 0.005 after step")));
    EXPECT_EQ(QImage(qString(scratch / "c.png")).size(), chart->size());
}

TEST_F(Window, KeepsTheWeightsOnAnotherDevice) {
    startExample("spirals");
    if (studio.devices().size() < 2) {
        GTEST_SKIP() << "There is only one device.";
    }
    ASSERT_TRUE(passesStep(100));
    click("train");
    ASSERT_TRUE(reaches(State::Paused));
    const studio::Snapshot before = studio.snapshot();
    QTest::keyClick(&find("device"), studio.deviceIndex() == 0 ? Qt::Key_Down : Qt::Key_Up);
    ASSERT_TRUE(eventually([&] { return !studio.snapshot().history.edits.empty(); }));
    EXPECT_EQ(studio.snapshot().step, before.step);
    EXPECT_NEAR(studio.snapshot().history.points.back().training.loss,
                before.history.points.back().training.loss, 1e-5);
    click("train");
    EXPECT_TRUE(passesStep(before.step));
}

TEST_F(Window, StopsOnNanAndOffersAWayOut) {
    drop(scratch.write("d.json",
                       R"({"data": {"source": "curve"}, "training": {"optimizer": "sgd", "rate": 1000}})"));
    click("train");
    ASSERT_TRUE(reaches(State::Diverged));
    EXPECT_THAT(banner(), HasSubstr("Lower the rate"));
    click("offer");
    EXPECT_EQ(studio.design().training.rate, defaultRate(Optimizer::Sgd));
}

TEST_F(Window, SavesARunAndOpensItAgain) {
    drop(scratch.write("t.csv", twoClassCsv(100)));
    click("seeNetwork");
    click("train");
    ASSERT_TRUE(reaches(State::Finished));
    const std::string weights = studio.snapshot().results.value().weightsSha256;
    studio.saveRun(scratch / "p.epochscope");
    ASSERT_TRUE(eventually([&] { return banner().starts_with("Saved as run 1"); }));
    click("reset");
    drop(scratch / "p.epochscope");
    ASSERT_TRUE(reaches(State::Finished));
    EXPECT_EQ(studio.snapshot().results.value().weightsSha256, weights);

    const std::uint64_t steps = studio.snapshot().step;
    type("rate", "0.0001");
    type("epochs", "100000");
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_EQ(studio.snapshot().step, steps);
}

TEST_F(Window, KeepsUnsavedWorkWhenClosedInMidRun) {
    {
        studio::Studio otherStudio;
        ui::MainWindow other(otherStudio);
        other.show();
        other.open(
            qString(scratch.write("d.json", R"({"data": {"source": "xor"}, "training": {"epochs": 1e9}})")),
            true);
        ASSERT_TRUE(eventually([&] { return otherStudio.dataset() != nullptr; }));
        otherStudio.changeLayers("Layers", {{7}});
        ASSERT_TRUE(eventually([&] { return otherStudio.snapshot().seconds > 5; }));
        other.close();
    }
    const QStringList recent = ui::recentFiles();
    EXPECT_EQ(openRun(toPath(recent.filter("Unsaved runs").value(0))).design.hidden.at(0).units, 7U);
    EXPECT_EQ(readDesignFile(toPath(recent.filter("Unsaved design").value(0)))["layers"][0]["units"], 7);
}

} // namespace
} // namespace epochscope::test
