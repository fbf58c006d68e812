#include "studio/experiments.h"

#include "charts/live_chart.h"
#include "driver/failing_driver.h"
#include "runs/runs_cards.h"
#include "studio/recovery.h"
#include "support/programs.h"
#include "ui/window_fixture.h"

#include <QDateTime>
#include <QDialog>
#include <QFileInfo>
#include <QSlider>
#include <QTableWidget>
#include <QTreeWidget>

#include <QApplication>
#include <QLineEdit>
#include <QMenu>
#include <csignal>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

class ExperimentsWindow : public Window {
protected:
    std::string trainToTheEnd(const QString& example = {}) {
        if (!example.isEmpty()) {
            startExample(example);
        }
        studio.setPace(0);
        EXPECT_TRUE(reaches(State::Finished)) << "step " << studio.snapshot().step << ": " << banner();
        return studio.snapshot().results.value().weightsSha256;
    }
    [[nodiscard]] bool failsWithoutItsDevice() const {
        const long plenty = launchesBeforeFailure().exchange(0);
        const bool hasFailed = reaches(State::Failed);
        launchesBeforeFailure() = plenty;
        return hasFailed;
    }
    [[nodiscard]] bool lists(std::size_t count) const {
        return eventually([&] {
            return studio.experiments().list()->runs.size() == count && !studio.experiments().job().isBusy();
        });
    }
};

TEST_F(ExperimentsWindow, UndoBringsBackTheWeightsAfterResetAndAfterAnEdit) {
    const std::string trained = trainToTheEnd("circles");
    press(Qt::Key_F7);
    ASSERT_TRUE(reaches(State::Paused));
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(trainToTheEnd(), trained);

    studio.changeLayers("edit", {{3}});
    studio.setTraining(true);
    const std::string other = trainToTheEnd();
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(trainToTheEnd(), trained);
    press(Qt::Key_Y, Qt::ControlModifier);
    EXPECT_EQ(trainToTheEnd(), other);
    EXPECT_EQ(countRuns(studio.project()), 2);
}

TEST_F(ExperimentsWindow, ADragOnTheChartRewindsAndTrainingOnForks) {
    const std::string trained = trainToTheEnd("spirals");
    const std::uint64_t total = studio.snapshot().totalSteps;
    QWidget* chart = find<ui::LiveChart>("errorChart").viewport();
    QTest::mousePress(chart, Qt::LeftButton, {}, {chart->width() - 30, 40});
    QTest::mouseMove(chart, {chart->width() / 2, 40});
    QTest::mouseRelease(chart, Qt::LeftButton, {}, {chart->width() / 2, 40});
    ASSERT_TRUE(eventually([&] { return studio.snapshot().future != nullptr; }));
    EXPECT_LT(studio.snapshot().step, total);
    EXPECT_THAT(banner(), HasSubstr("as it was at epoch"));
    click("offer");
    EXPECT_EQ(trainToTheEnd(), trained);
    EXPECT_EQ(countRuns(studio.project()), 1);

    studio.rewind({static_cast<double>(total), -1});
    ASSERT_TRUE(eventually([&] { return studio.snapshot().future != nullptr; }));
    const std::uint64_t forked = studio.snapshot().step;
    type("rate", "0.002");
    studio.setTraining(true);
    EXPECT_NE(trainToTheEnd(), trained);
    press(Qt::Key_5, Qt::ControlModifier);
    ASSERT_TRUE(lists(2));
    EXPECT_EQ(studio.experiments().list()->runs[1].facts.parent, (Moment{1, forked}));
}

TEST_F(ExperimentsWindow, ALostDeviceKeepsTheRunAndTrainGoesOnToTheSameWeights) {
    const std::string alone = trainToTheEnd("circles");
    studio.setPace(100);
    studio.setTraining(true);
    ASSERT_TRUE(eventually([&] { return studio.snapshot().number == 2; }));
    ASSERT_TRUE(failsWithoutItsDevice());
    EXPECT_THAT(banner(), HasSubstr("kept as it was last saved"));
    press(Qt::Key_F5);
    EXPECT_EQ(trainToTheEnd(), alone);
    EXPECT_EQ(studio.snapshot().number, 2);
}

TEST_F(ExperimentsWindow, ARunsFailureReplacesAnOlderMessage) {
    startExample("spirals");
    studio.saveRun(scratch / "p.epochscope");
    ASSERT_TRUE(eventually([&] { return banner().starts_with("Saved"); }));
    ASSERT_TRUE(failsWithoutItsDevice());
    EXPECT_THAT(banner(), HasSubstr("kept as it was last saved"));
}

TEST_F(ExperimentsWindow, SavingAllRunsMakesThatTheProjectAndUndoStillFindsThem) {
    const std::string first = trainToTheEnd("circles");
    studio.saveRun(scratch / "p.epochscope");
    const Path unsaved = studio.project();
    studio.changeLayers("edit", {{3}});
    const std::string second = trainToTheEnd();
    studio.experiments().saveAllRuns(scratch / "p.epochscope");
    ASSERT_TRUE(eventually([&] { return !exists(unsaved); }));
    EXPECT_EQ(trainToTheEnd(), second);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(trainToTheEnd(), first);
    EXPECT_EQ(studio.snapshot().number, 2);
    studio.changeLayers("edit", {{4}});
    studio.setTraining(true);
    trainToTheEnd();
    EXPECT_TRUE(eventually([&] { return countRuns(scratch / "p.epochscope") == 4; }));
}

TEST_F(ExperimentsWindow, ImportedWeightsAreKeptBeforeAnyStep) {
    trainToTheEnd("circles");
    const auto trained = studio.snapshot().weights;
    studio.experiments().exportRun(ExportFormat::Safetensors, scratch / "w.safetensors");
    ASSERT_TRUE(eventually([&] { return banner().starts_with("Saved"); }));
    studio.importWeights(scratch / "w.safetensors");
    ASSERT_TRUE(reaches(State::Paused));
    const Path unsaved = studio.project();
    studio.experiments().saveAllRuns(scratch / "p.epochscope");
    ASSERT_TRUE(eventually([&] { return !exists(unsaved); }));
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_EQ(studio.snapshot().step, 0U);
    EXPECT_EQ(studio.snapshot().weights, trained);
    EXPECT_EQ(openRun(scratch / "p.epochscope", 2).state.model.weights, trained);
}

TEST_F(ExperimentsWindow, ExportsEachFormatThroughItsDialog) {
    trainToTheEnd("circles");
    const auto menus = window.findChildren<QMenu*>();
    const auto actions = (*std::ranges::find(menus, "E&xport the model", &QMenu::title))->actions();
    for (qsizetype format = 0; const char* made : {"m.onnx", "m.h", "m/train.py", "m.safetensors"}) {
        QTimer::singleShot(0, [&] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            dialog->findChild<QLineEdit*>("fileNameEdit")
                ->setText(qString(scratch / (format == 4 ? "m.safetensors" : "m")));
            dialog->accept();
        });
        actions.at(format++)->trigger();
        EXPECT_TRUE(eventually([&] { return exists(scratch / made) && banner().starts_with("Saved"); }))
            << made;
        EXPECT_EQ(banner().find("your training data") != std::string::npos, format == 3);
    }
}

TEST_F(ExperimentsWindow, AWiderLayerKeepsWhatWasLearnt) {
    trainToTheEnd("circles");
    const double loss = studio.snapshot().history.points.back().training.loss;
    studio.setTraining(false);
    auto hidden = studio.design().hidden;
    hidden[0].units += 5;
    studio.changeLayers("edit", hidden);
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_GT(studio.snapshot().history.points[0].training.loss, 5 * loss);
    click("offer");
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_NEAR(studio.snapshot().history.points[0].training.loss, loss, 1e-5);
}

TEST_F(ExperimentsWindow, ASweepFillsTheTableAndTheChartsAndOpensItsWinner) {
    startExample("moons");
    press(Qt::Key_W, Qt::ControlModifier);
    find<QComboBox>("varied1").setCurrentText("Rate");
    QTest::keyClicks(&find("values1"), ",x");
    EXPECT_FALSE(find("startSweep").isEnabled());
    QTest::keyClick(&find("values1"), Qt::Key_Backspace);
    click("startSweep");
    ASSERT_TRUE(eventually(
        [&] { return banner().find("its winner") != std::string::npos || studio.snapshot().number > 1; }));
    ASSERT_TRUE(reaches(State::Finished));
    auto& table = find<QTreeWidget>("runs");
    ASSERT_TRUE(eventually([&] {
        return table.topLevelItemCount() == 3 && studio.snapshot().number > 1 &&
               studio.experiments().unfinishedSweep() == 0;
    }));
    EXPECT_EQ(studio.snapshot().number, openRun(studio.project()).number);
    EXPECT_EQ(table.headerItem()->text(4), "Rate");
    const auto& overlays = find<ui::LiveChart>("errorChart").curves().overlays;
    ASSERT_EQ(overlays.size(), 3U);
    EXPECT_FALSE(overlays[0].low.isEmpty());
    table.topLevelItem(0)->setCheckState(0, Qt::Unchecked);
    EXPECT_EQ(overlays.size(), 2U);
    table.sortByColumn(4, Qt::DescendingOrder);
    EXPECT_GT(table.topLevelItem(0)->text(4).toDouble(), table.topLevelItem(2)->text(4).toDouble());

    click("findRate");
    ASSERT_TRUE(eventually([&] { return find("useRate").isVisible(); }));
    const double rate = studio.experiments().rateTrial()->rate.value();
    click("useRate");
    EXPECT_EQ(studio.design().training.rate, rate);
}

TEST_F(ExperimentsWindow, TheJudgePageOpensACellsSamplesAndSavesAReport) {
    trainToTheEnd("moons");
    press(Qt::Key_6, Qt::ControlModifier);
    const auto isJudged = [&] {
        return studio.snapshot().insights.confusion && studio.snapshot().insights.baselines;
    };
    ASSERT_TRUE(eventually(isJudged));
    QTest::keyClick(&find("judgedConfusion"), Qt::Key_Return);
    EXPECT_EQ(find<QDialog>("samplesOfCell").findChild<QTableWidget*>()->rowCount(),
              studio.snapshot().insights.confusion->counts[0]);
    studio.experiments().saveReport(scratch / "r.html");
    ASSERT_TRUE(eventually([&] { return banner().ends_with("r.html."); }));
    EXPECT_THAT(contentOf(scratch / "r.html"), HasSubstr("a linear model"));
}

TEST_F(ExperimentsWindow, TheDoctorsRemedyIsOneClick) {
    startExample("circles");
    type("rate", "0.000001");
    studio.reset();
    studio.setTraining(true);
    trainToTheEnd();
    EXPECT_THAT(banner(), HasSubstr("The rate is too low"));
    click("offer");
    trainToTheEnd();
    EXPECT_GT(studio.snapshot().results->validation->accuracy, 0.9);
}

TEST_F(ExperimentsWindow, ASliderMovesTheResponse) {
    trainToTheEnd("approximator");
    press(Qt::Key_7, Qt::ControlModifier);
    const auto lift = [&] {
        const auto all = window.findChildren<ui::Canvas*>();
        const auto canvas = std::ranges::find_if(
            all, [](const QWidget* widget) { return widget->accessibleDescription().startsWith("lift: "); });
        return canvas == all.end() ? NAN : (*canvas)->accessibleDescription().mid(6).toDouble();
    };
    ASSERT_TRUE(eventually([&] { return lift() > 0.3; }));
    find<QSlider>("input0").setValue(0);
    EXPECT_TRUE(eventually([&] { return lift() < 0; }));
}

TEST_F(ExperimentsWindow, WorkComesBackAfterACrash) {
    Program crashing("epochscope", {"--example", "spirals", "--train"}, scratch / "");
    const auto hasRun = [] {
        return std::ranges::any_of(studio::recoveryFiles(), [](const QString& file) {
            return QFileInfo(file).lastModified().secsTo(QDateTime::currentDateTime()) < 2 &&
                   file.contains("spirals") && QFileInfo(file).size() > 0 && countRuns(toPath(file)) > 0;
        });
    };
    QTest::qWait(2500);
    ASSERT_TRUE(eventually(hasRun));
    crashing.signal(SIGKILL);
    crashing.finish();
    studio.recover();
    ASSERT_TRUE(passesStep(0));
    EXPECT_EQ(studio.design().title, "Two spirals");
    EXPECT_THAT(banner(), HasSubstr("Your work is back"));
}

} // namespace
} // namespace epochscope::test
