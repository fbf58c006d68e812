#include "common/theme.h"
#include "editor/layer_header.h"
#include "editor/network_picture.h"
#include "network/layer_text.h"
#include "ui/window_fixture.h"

#include <QApplication>
#include <QLineEdit>
#include <QSlider>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

TEST_F(Window, NarrowsItsColumnsBeforeItScrolls) {
    startExample("xor");
    const auto lastIsInSight = [&] {
        const auto* last = window.findChildren<ui::LayerHeader*>().back();
        return last->visibleRegion().boundingRect().width() == last->width();
    };
    const int wide = window.findChild<ui::LayerHeader*>()->width();
    type("layers", "3,3,3,3,3");
    EXPECT_TRUE(eventually(lastIsInSight));
    EXPECT_LT(window.findChild<ui::LayerHeader*>()->width(), wide);
    type("layers", "3,3,3,3,3,3,3,3,3,3,3,3");
    EXPECT_EQ(window.findChild<ui::LayerHeader*>()->width(), wide);
}

TEST_F(Window, EditsLayersByMouseAndKeyboardWithUndo) {
    startExample("xor");
    const auto layers = [&] { return layersText(studio.design().hidden); };
    type("layers", "5, 3");
    EXPECT_THAT(find<QLabel>("cost").text().toStdString(), HasSubstr("41 weights"));
    click("addLayer");
    EXPECT_EQ(layers(), "5,3,3");

    window.findChild<ui::LayerHeader*>()->focusSize();
    press(Qt::Key_Up);
    press(Qt::Key_Right, Qt::AltModifier);
    EXPECT_EQ(layers(), "3,6,3");
    press(Qt::Key_Tab);
    press(Qt::Key_Down);
    EXPECT_EQ(studio.design().hidden[1].activation, Activation::Relu);
    EXPECT_EQ(studio.design().hidden[0].activation, Activation::Tanh);

    auto* picture = window.findChild<ui::NetworkPicture*>();
    QTest::mousePress(picture, Qt::LeftButton, {}, {picture->width() / 2, 9});
    QTest::mouseRelease(picture, Qt::LeftButton, {}, {picture->width() * 7 / 10, 9});
    EXPECT_EQ(layers(), "3,3,6");
    press(Qt::Key_Delete, Qt::AltModifier);
    EXPECT_EQ(layers(), "3,3");
    ASSERT_TRUE(passesStep(0));
    EXPECT_EQ(studio.snapshot().pictures->layers.size(), 3U);

    find("pace").setFocus();
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(layers(), "3,3,6");
    press(Qt::Key_Y, Qt::ControlModifier);
    EXPECT_EQ(layers(), "3,3");
    studio.document().undoStack().setIndex(0);
    EXPECT_EQ(layers(), "4");
}

TEST_F(Window, EditsImageLayersAndExplainsAShapeAtItsLayer) {
    drop(writeTinyImages(scratch));
    ASSERT_TRUE(eventually([&] { return studio.dataset() != nullptr; }));
    click("seeNetwork");
    type("layers", "6");
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    find<QToolButton>("addKind").click();
    auto* kinds = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_NE(kinds, nullptr);
    kinds->close();
    for (const char* kind : {"conv", "pool", "dropout"}) {
        kinds->findChild<QAction*>(kind)->trigger();
    }
    EXPECT_EQ(layersText(studio.design().hidden), "conv16x3,pool,6,dropout0.25");
    const auto shapes = [&] {
        QStringList texts;
        for (const auto* header : window.findChildren<ui::LayerHeader*>()) {
            texts << header->parentWidget()->findChild<QLabel*>("shape")->text();
        }
        return texts.join(' ').toStdString();
    };
    EXPECT_EQ(shapes(), "6×6×16 3×3×16 6 6");
    studio.step();
    ASSERT_TRUE(passesStep(0));
    EXPECT_EQ(studio.snapshot().pictures->layers.at(1).maps.at(0).columns, 3U);

    click("layerTitle");
    type("stride", "6");
    QApplication::activePopupWidget()->close();
    EXPECT_EQ(shapes(), "1×1×16 ? ? ?");
    EXPECT_TRUE(window.findChildren<ui::LayerHeader*>().at(1)->property("invalid").toBool());
    EXPECT_THAT(find<QLabel>("layerProblem").text().toStdString(),
                HasSubstr("larger than the image of 1 × 1"));
    studio.document().undoStack().undo();
    EXPECT_FALSE(find("layerProblem").isVisible());

    const QImage plain = find("augmentationPreview").grab().toImage();
    type("shift", "2");
    EXPECT_NE(find("augmentationPreview").grab().toImage(), plain);
    studio.step();
    EXPECT_TRUE(passesStep(0));
}

TEST_F(Window, UndoReachesTheDesignFromInsideAField) {
    startExample("xor");
    type("layers", "5,3");
    type("rate", "0.5");
    EXPECT_EQ(studio.design().training.rate, 0.5);
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(studio.design().training.rate, 0.02);
    find("layers").setFocus();
    press(Qt::Key_Z, Qt::ControlModifier);
    EXPECT_EQ(layersText(studio.design().hidden), "4");
}

TEST_F(Window, ShowsMistakesBesideTheirFieldAndChangesNothing) {
    startExample("xor");
    const Design before = studio.design();
    type("layers", "8,0");
    EXPECT_THAT(find<QLabel>("layersMistake").text().toStdString(), HasSubstr("Layer 2 has no neurons"));
    type("batch", "0");
    EXPECT_TRUE(find("batch").property("invalid").toBool());
    EXPECT_THAT(find("batch").parent()->findChild<QLabel*>("mistake")->text().toStdString(),
                HasSubstr("whole number from 1"));
    drop(scratch.write("empty.csv", ""));
    EXPECT_THAT(banner(), HasSubstr("empty.csv: The file is empty"));
    EXPECT_TRUE(studio.design() == before);
}

TEST_F(Window, RefusesANetworkTooLargeAndUndoesIt) {
    startExample("xor");
    type("layers", "900000,900000");
    ASSERT_TRUE(reaches(State::Failed));
    EXPECT_THAT(banner(), HasSubstr("Make its layers smaller"));
    click("offer");
    EXPECT_TRUE(passesStep(0));
}

TEST_F(Window, FollowsTheDataFromClassesToACurveAndBack) {
    startExample("moons");
    QTest::keyClick(&find("source"), Qt::Key_Down);
    ASSERT_TRUE(eventually([&] { return studio.design().data.source == Source::Curve; }));
    EXPECT_EQ(studio.design().training.loss, Loss::Mse);
    ASSERT_TRUE(passesStep(0));
    studio.document().undoStack().undo();
    EXPECT_TRUE(studio.dataset()->encoding.classifies());
    ASSERT_TRUE(passesStep(0));
    EXPECT_EQ(studio.snapshot().state, State::Training);
}

TEST_F(Window, ShowsNoAnswersOfTheDataBefore) {
    startExample("surface");
    DataSource blobs = studio.design().data;
    blobs.source = Source::Blobs;
    studio.changeData("edit", blobs);
    ASSERT_TRUE(
        eventually([&] { return studio.dataset()->encoding.classifies() && studio.snapshot().pictures; }));
    studio.document().undoStack().undo();
    const QImage atOnce = find("plane").grab().toImage();
    studio.announceAll();
    EXPECT_EQ(find("plane").grab().toImage(), atOnce);
}

TEST_F(Window, ALayersMenuGoesWithItsLayer) {
    startExample("xor");
    type("layers", "4,dropout0.2");
    click("layerTitle");
    ASSERT_NE(qobject_cast<QMenu*>(QApplication::activePopupWidget()), nullptr);
    studio.changeLayers("edit", {});
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    EXPECT_EQ(QApplication::activePopupWidget(), nullptr);
}

TEST_F(Window, AHalfTypedSizeDoesNotEditTheLayersThatReplaceIt) {
    startExample("xor");
    window.findChild<ui::LayerHeader*>()->focusSize();
    QTest::keyClicks(QApplication::focusWidget(), "7");
    const auto wanted = parseLayers("norm,5", Activation::Tanh);
    studio.changeLayers("edit", wanted);
    EXPECT_EQ(studio.design().hidden, wanted);
    EXPECT_EQ(studio.document().undoStack().count(), 1);
}

TEST_F(Window, AppliesTypingBeforeACommandGivenByKey) {
    startExample("xor");
    find("layers").setFocus();
    QTest::keyClicks(&find("layers"), "1");
    press(Qt::Key_F7);
    EXPECT_EQ(layersText(studio.design().hidden), "14");
}

TEST_F(Window, TakesAUsersTextAsText) {
    drop(scratch.write("t.csv", "<b>a</b>,b,c,<i>y\n1,2,3,<u>\n2,3,4,no\n3,4,5,<u>\n"));
    ASSERT_TRUE(reaches(State::Paused));
    drop(scratch / "<h1>.csv");
    EXPECT_THAT(banner(), HasSubstr("<h1>.csv"));
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        EXPECT_TRUE(!label->text().contains('<') || label->textFormat() == Qt::PlainText)
            << label->text().toStdString();
    }
}

TEST_F(Window, FitsASmallScreenInBothThemesAndNamesItsControls) {
    startExample("spirals");
    for (const bool dark : {true, false}) {
        ui::applyTheme(dark);
        QTest::qWait(50);
        EXPECT_EQ(window.grab().toImage().pixelColor(2, 400), ui::theme().window);
        EXPECT_EQ(window.minimumSizeHint().expandedTo({1280, 720}), QSize(1280, 720));
    }
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        const auto* button = qobject_cast<const QAbstractButton*>(widget);
        if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
            widget->focusProxy() == nullptr) {
            EXPECT_TRUE(!widget->accessibleName().isEmpty() ||
                        (button != nullptr && !button->text().isEmpty()))
                << widget->metaObject()->className();
        }
    }
}

} // namespace
} // namespace epochscope::test
