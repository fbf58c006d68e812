#include "ui/window_fixture.h"

#include <QApplication>
#include <QDialog>
#include <QFileDialog>
#include <QMenu>
#include <QPointer>

#include <random>

namespace epochscope::test {
namespace {

/// Whether a person could get at it, through menus and buttons that are in sight.
bool isReachable(const QAction& action) {
    return action.isEnabled() && action.isVisible() &&
           std::ranges::any_of(action.associatedObjects(), [](const QObject* owner) {
               const auto* menu = qobject_cast<const QMenu*>(owner);
               const auto* widget = qobject_cast<const QWidget*>(owner);
               return menu != nullptr ? isReachable(*menu->menuAction())
                                      : widget != nullptr && widget->isVisible() && widget->isEnabled();
           });
}

/// Clicks, drags, types and gives commands at random.
class Monkey {
public:
    explicit Monkey(unsigned seed) : m_random(seed) {
        // A dialog or menu with a loop of its own would hold the monkey up, and none may write a file.
        QObject::connect(&m_closer, &QTimer::timeout, [this] {
            QWidget* modal = QApplication::activeModalWidget();
            if (QWidget* popup = QApplication::activePopupWidget(); popup != nullptr && below(4) == 0) {
                popup->close();
            } else if (modal != nullptr && (qobject_cast<QFileDialog*>(modal) != nullptr ||
                                            modal->inherits("QMessageBox") || below(12) == 0)) {
                modal->close();
            }
        });
        m_closer.start(10);
    }

    void act() {
        QWidget* top = QApplication::activePopupWidget() != nullptr ? QApplication::activePopupWidget()
                                                                    : QApplication::activeModalWidget();
        auto tops = QApplication::topLevelWidgets();
        tops.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || widget->windowType() == Qt::ToolTip;
        });
        top = top != nullptr ? top : tops.at(below(tops.size()));
        auto widgets = top->findChildren<QWidget*>();
        widgets.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->size().isEmpty() ||
                   widget->inherits("QMenuBar");
        });
        if (widgets.isEmpty() || below(8) == 0) {
            command(*top);
        } else {
            handle(widgets.at(below(widgets.size())));
        }
    }

private:
    int below(qsizetype count) { return static_cast<int>(m_random() % static_cast<std::size_t>(count)); }

    void command(QWidget& top) {
        auto actions = top.findChildren<QAction*>();
        actions.removeIf(
            [](const QAction* action) { return !isReachable(*action) || action->text() == "&Quit"; });
        if (!actions.isEmpty()) {
            actions.at(below(actions.size()))->trigger();
        }
    }

    void handle(const QPointer<QWidget>& widget) {
        constexpr std::array keys{Qt::Key_Up,        Qt::Key_Down,   Qt::Key_Left,   Qt::Key_Right,
                                  Qt::Key_Return,    Qt::Key_Space,  Qt::Key_PageUp, Qt::Key_PageDown,
                                  Qt::Key_Backspace, Qt::Key_Escape, Qt::Key_0,      Qt::Key_2};
        const auto anywhere = [&] { return QPoint(below(widget->width()), below(widget->height())); };
        if (below(2) == 0) {
            QTest::keyPress(widget, keys.at(below(std::ssize(keys))));
            return;
        }
        const QPoint from = anywhere();
        const QPoint to = below(3) == 0 ? anywhere() : from;
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        if (widget) {
            QTest::mouseMove(widget, to);
        }
        if (widget) {
            QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
        }
    }

    std::mt19937 m_random;
    QTimer m_closer;
};

/// MONKEY_ACTIONS and MONKEY_SEED make a longer or another run.
TEST_F(Window, SurvivesAMonkeyWhileItTrains) {
    const int actions = std::max(qEnvironmentVariableIntValue("MONKEY_ACTIONS"), 400);
    const std::array<QString, 13> starts{
        ":/examples/1-spirals.json",         qString(scratch.write("t.csv", twoClassCsv(90))),
        ":/classics/5-paint.json",           ":/lessons/10-convolution.json",
        ":/examples/12-approximator.json",   ":/classics/4-hopfield.json",
        ":/examples/6-curve.json",           qString(writeTinyImages(scratch)),
        ":/lessons/3-backprop-by-hand.json", ":/classics/2-perceptron.json",
        ":/examples/7-surface.json",         ":/classics/3-radial-functions.json",
        ":/classics/6-sketch.json"};
    const auto widgetsAtRest = [&] {
        for (QWidget* top : QApplication::topLevelWidgets()) {
            top == &window ? void() : void(top->close());
        }
        window.show();
        window.open(starts.front(), true);
        EXPECT_TRUE(eventually([&] { return !studio.loader().isBusy(); }) && passesStep(0));
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return QApplication::allWidgets().size();
    };
    const qsizetype before = widgetsAtRest();
    int whileTraining = 0;
    {
        Monkey monkey(qEnvironmentVariableIntValue("MONKEY_SEED"));
        for (int action = 1; action <= actions; ++action) {
            if (action % 100 == 0) {
                window.open(starts.at(action / 100 % starts.size()), true);
            }
            whileTraining += studio.isTraining() ? 1 : 0;
            monkey.act();
            QTest::qWait(1);
        }
    }
    EXPECT_GT(whileTraining, 0);
    // The lab, and what an open list or form has made, stay.
    EXPECT_LT(widgetsAtRest(), 2 * before);
}

} // namespace
} // namespace epochscope::test
