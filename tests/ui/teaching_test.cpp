#include "common/file_dialogs.h"
#include "common/theme.h"
#include "lesson/lesson_editor.h"
#include "outcome/plane_view.h"
#include "ui/window_fixture.h"
#include "window/presenter.h"

#include <QApplication>
#include <QListView>
#include <QXmlStreamReader>

namespace epochscope::test {
namespace {

class Teaching : public Window {
protected:
    void openFrom(const QString& shelf, const QString& name) {
        click(shelf);
        click(name);
        ASSERT_TRUE(
            eventually([&] { return studio.snapshot().state != State::Preparing && studio.isOpen(); }));
    }

    [[nodiscard]] std::string textOf(const QString& label) const {
        return find<QLabel>(label).text().toStdString();
    }
    [[nodiscard]] bool ticks(std::size_t step) const {
        return eventually([&] { return studio.progress()->isMet(step); });
    }

    /// Opens the popup of the first neuron in a column of the network's picture.
    void openNeuron(int column) {
        ASSERT_TRUE(eventually([&] { return studio.snapshot().pictures != nullptr; }));
        QWidget& picture = find("picture");
        picture.setFocus();
        for (int i = 0; i <= column; ++i) {
            QTest::keyClick(&picture, Qt::Key_Right);
        }
        QTest::keyClick(&picture, Qt::Key_Return);
    }
};

TEST_F(Teaching, ALessonTicksItsGoalsRemembersThemAndHandsThemIn) {
    openFrom("lessons", "one-neuron");
    EXPECT_FALSE(find("optimizer").isVisible());
    EXPECT_FALSE(find("epochs").isEnabled());
    click("lessonNext");
    EXPECT_EQ(textOf("verdict"), "Your goal");
    openNeuron(1);
    type("weight1", "1");
    type("weight2", "-0.2");
    ASSERT_TRUE(ticks(1));
    QApplication::activePopupWidget()->close();
    EXPECT_EQ(textOf("verdict"), "You have met this goal");
    EXPECT_EQ(studio.design().weights, (TypedWeights{{{1, 1, -0.2}}}));

    const Design before = studio.design();
    studio.changeLayers("Add", {Layer{4}});
    EXPECT_EQ(studio.design(), before);
    EXPECT_THAT(banner(), ::testing::HasSubstr("Layers"));

    click("lessonNext");
    studio.showSolution();
    studio.setPace(0);
    click("train");
    ASSERT_TRUE(ticks(2));
    studio.handIn(scratch / "mine.epochscope");
    const Design lesson = openFile(":/lessons/1-one-neuron.json", ignoreProgress).design;
    Backend grader(studio.devices().at(studio.deviceIndex().value()), userProgramCache());
    EXPECT_THAT(gradeProject(grader, lesson, scratch / "mine.epochscope").met,
                ::testing::ElementsAre(true, true, false));
    EXPECT_EQ(studio::LessonProgress(lesson).metCount(), 2U);
    EXPECT_EQ(studio::LessonProgress(lesson).step(), 2U);
    studio.restartLesson(true);
    EXPECT_EQ(studio::LessonProgress(lesson).metCount(), 0U);
}

TEST_F(Teaching, PointsArePaintedMovedAndErasedWhileTheRunGoesOn) {
    openFrom("classics", "paint");
    ASSERT_TRUE(passesStep(10));
    const std::uint64_t run = studio.snapshot().run;
    const std::size_t count = studio.design().data.points.size();
    auto& plane = find<ui::PlaneView>("plane");
    const auto at = [&](double x, double y) { return plane.placeOf({x, y}).toPoint(); };
    click("paint1");
    QTest::mouseClick(&plane, Qt::LeftButton, {}, at(0.9, 0.9));
    ASSERT_EQ(studio.design().data.points.size(), count + 1);
    click("movePoints");
    QTest::mousePress(&plane, Qt::LeftButton, {}, at(0.9, 0.9));
    QTest::mouseMove(&plane, at(-0.9, 0.9));
    QTest::mouseRelease(&plane, Qt::LeftButton, {}, at(-0.9, 0.9));
    EXPECT_NEAR(studio.design().data.points.back().x, -0.9, 0.02);
    EXPECT_EQ(studio.design().data.points.back().label, 1U);
    click("erasePoints");
    QTest::mouseClick(&plane, Qt::LeftButton, {}, at(-0.9, 0.9));
    EXPECT_EQ(studio.design().data.points.size(), count);
    ASSERT_TRUE(eventually([&] { return !studio.snapshot().history.edits.empty(); }));
    EXPECT_EQ(studio.snapshot().run, run);

    click("paint3");
    QTest::mouseClick(&plane, Qt::LeftButton, {}, at(0.9, -0.9));
    EXPECT_TRUE(eventually(
        [&] { return studio.snapshot().pictures && studio.snapshot().pictures->answers.channels == 4; }));
}

TEST_F(Teaching, FeaturesNeuronsAndLayersSwitchFromThePicture) {
    startExample("spirals");
    openNeuron(1);
    find<QCheckBox>("neuronOff").click();
    find<QCheckBox>("layerFrozen").click();
    ASSERT_TRUE(eventually([&] { return studio.snapshot().frozenLayers.contains(0); }));
    EXPECT_TRUE(studio.snapshot().neuronsOff.contains({0, 0}));
    QApplication::activePopupWidget()->close();
    openNeuron(0);
    ASSERT_TRUE(eventually([&] { return studio.dataset()->encoding.inputCount() == 1; }));
    EXPECT_THAT(studio.design().data.features, ::testing::ElementsAre(Term::Y));
}

TEST_F(Teaching, OnlyOpenViewsAreComputedAndEachSavesAsSvg) {
    openFrom("lessons", "convolution");
    const auto insights = [&] { return studio.snapshot().insights; };
    EXPECT_FALSE(insights().image || insights().weights || insights().trace);
    click("insidePage");
    ASSERT_TRUE(
        eventually([&] { return insights().weights && insights().projection && insights().censuses; }));
    click("imagesPage");
    ASSERT_TRUE(
        eventually([&] { return insights().image && insights().featureMaps && insights().mistakes; }));
    const auto answers = insights().image->answers;
    QWidget& pad = find("pad");
    QTest::mouseClick(&pad, Qt::LeftButton, {}, {pad.width() / 4, pad.height() / 2});
    EXPECT_TRUE(eventually([&] { return insights().image->answers != answers; }));

    for (const char* page : {"networkPage", "insidePage", "microscopePage", "imagesPage"}) {
        click(page);
        ui::savePicture(*window.findChild<ui::ViewGrid*>(), qString(scratch / "v.svg"));
        QXmlStreamReader svg(QByteArray::fromStdString(contentOf(scratch / "v.svg")));
        int texts = 0;
        while (!svg.atEnd()) {
            texts += svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text" ? 1 : 0;
        }
        EXPECT_FALSE(svg.hasError()) << page;
        EXPECT_GT(texts, 4) << page;
    }
}

TEST_F(Teaching, TheMicroscopeStepsThroughAnUpdateAndChecksAGradient) {
    openFrom("lessons", "backprop-by-hand");
    ASSERT_TRUE(eventually([&] { return studio.snapshot().insights.trace != nullptr; }));
    click("stageOn");
    EXPECT_EQ(textOf("working"), "1 × 0.5 + 2 × 0.25 + 0  =  1");
    for (int i = 0; i < 7; ++i) {
        click("stageOn");
    }
    EXPECT_EQ(textOf("stageTitle"), "9 of 9: New weights for layer 1");
    click("nudge");
    EXPECT_TRUE(eventually([&] { return textOf("formulaNote").ends_with("They agree."); }));
    click("step");
    EXPECT_TRUE(ticks(3));

    // A press of Space ends in a click a moment later, when the step may be gone.
    studio.reset();
    const std::uint64_t wishes = studio.wishCount();
    find<QPushButton>("nudge").click();
    EXPECT_EQ(studio.wishCount(), wishes);
}

TEST_F(Teaching, AHopfieldNetworkIsSpoiledAndRecalls) {
    drop(scratch.write("t.csv", twoClassCsv(40)));
    window.open(":/lessons/12-hopfield-memory.json", false);
    ASSERT_TRUE(eventually([&] { return studio.snapshot().recall != nullptr; }));
    for (int i = 0; i < 3; ++i) {
        click("spoil");
    }
    ASSERT_TRUE(reaches(State::Paused));
    EXPECT_FALSE(studio.progress()->isMet(1));
    click("recall");
    EXPECT_TRUE(ticks(1));
    EXPECT_THAT(textOf("recallStatus"), ::testing::StartsWith("It settled on pattern 1"));
    click("addRandom");
    EXPECT_TRUE(eventually([&] { return textOf("load") == "3 stored, 0 lost"; }));
    press(Qt::Key_G, Qt::ControlModifier);
    click("examples");
    startExample("xor");
}

TEST_F(Teaching, ATeacherMakesALessonWhoseTextStaysText) {
    startExample("circles");
    press(Qt::Key_M, Qt::ControlModifier);
    const QString markup = "<img src='x.png'><b>Look</b>";
    find<QPlainTextEdit>("textOfStep").setPlainText(markup);
    find<QComboBox>("measure0").setCurrentIndex(1 + static_cast<int>(Measure::ValidationAccuracy));
    find<QDoubleSpinBox>("limit0").setValue(90);
    find<QComboBox>("access-batch").setCurrentIndex(static_cast<int>(Access::Locked));
    find<ui::LessonEditor>("lessonEditor").saveAs(qString(scratch / "l.json"));
    ASSERT_TRUE(eventually([&] { return studio.progress() != nullptr; }));
    EXPECT_EQ(find<QLabel>("stepText").text(), markup);
    EXPECT_EQ(find<QLabel>("stepText").textFormat(), Qt::PlainText);
    EXPECT_EQ(studio.accessTo("batch"), Access::Locked);
    EXPECT_TRUE(studio.document().file().empty()) << "Save would overwrite the lesson";
    studio.setPace(0);
    studio.setTraining(true);
    EXPECT_TRUE(ticks(0));
}

TEST_F(Teaching, ALessonOnNumbersOffersNoAccuracyGoal) {
    startExample("curve");
    press(Qt::Key_M, Qt::ControlModifier);
    const auto* list = qobject_cast<QListView*>(find<QComboBox>("measure0").view());
    EXPECT_TRUE(list->isRowHidden(1 + static_cast<int>(Measure::ValidationAccuracy)));
    EXPECT_FALSE(list->isRowHidden(1 + static_cast<int>(Measure::ValidationError)));
}

TEST_F(Teaching, ThePagesTabsStayWholeWhenOneComesBack) {
    openFrom("lessons", "learning-rate");
    QTest::qWait(50);
    window.open(":/examples/12-approximator.json", false);
    ASSERT_TRUE(eventually([&] { return find("explorePage").isVisible(); }));
    EXPECT_TRUE(eventually(
        [&] { return find("microscopePage").width() >= find("microscopePage").sizeHint().width(); }));
}

TEST_F(Teaching, ThePresenterHasLargeTypeAndKeys) {
    openFrom("lessons", "learning-rate");
    const int line = QFontMetrics(QApplication::font()).height();
    press(Qt::Key_F11);
    ASSERT_TRUE(
        eventually([] { return qobject_cast<ui::Presenter*>(QApplication::activeWindow()) != nullptr; }));
    QWindow* presenter = QApplication::activeWindow()->windowHandle();
    EXPECT_GT(QApplication::activeWindow()->findChild<QLabel*>("stepText")->fontMetrics().height(), line);
    QTest::keyClick(presenter, Qt::Key_S);
    EXPECT_TRUE(passesStep(0));
    QTest::keyClick(presenter, Qt::Key_Right);
    EXPECT_EQ(studio.progress()->step(), 1U);
    QTest::keyClick(presenter, Qt::Key_Space);
    EXPECT_TRUE(studio.isTraining());
    QTest::keyClick(presenter, Qt::Key_Escape);
    EXPECT_TRUE(window.isVisible());
    EXPECT_EQ(QFontMetrics(QApplication::font()).height(), line);
}

} // namespace
} // namespace epochscope::test
