#include "ui/window_fixture.h"
#include "workflow/lab_work.h"

#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QPushButton>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

class LabPage : public Window {
protected:
    void SetUp() override {
        Window::SetUp();
        ASSERT_TRUE(eventually([&] { return !studio.devices().empty(); }));
    }

    [[nodiscard]] bool isMeasuring() const { return find<QPushButton>("measure").text() == "Cancel"; }
    [[nodiscard]] bool finishes() const {
        return eventually([&] { return !isMeasuring(); });
    }
};

TEST_F(LabPage, MeasuringPausesTrainingAndTheCardCanBeCopied) {
    startExample("spirals");
    press(Qt::Key_B, Qt::ControlModifier);
    click("measure");
    EXPECT_FALSE(studio.isTraining());
    ASSERT_TRUE(finishes());
    click("copy");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                ::testing::AllOf(HasSubstr(studio.devices()[0].name), HasSubstr("Memory bandwidth")));
    click("scalingTab");
    click("measure");
    ASSERT_TRUE(isMeasuring());
    click("measure");
    EXPECT_FALSE(isMeasuring());
    click("leaveLab");
    EXPECT_TRUE(find("train").isVisible());
}

TEST_F(LabPage, AnEditedKernelShowsItsErrorAtItsLineAndRunsOnceMended) {
    click("lab");
    click("kernelsTab");
    for (const char* size : {"samples", "inputs", "neurons"}) {
        type(size, "20");
    }
    auto& editor = find<QPlainTextEdit>("source");
    const QString source = editor.toPlainText();
    editor.setPlainText("\n\nnonsense here;\n" + source);
    click("runOwn");
    ASSERT_TRUE(finishes());
    EXPECT_EQ(editor.textCursor().blockNumber(), 2);
    EXPECT_THAT(find<QLabel>("failures").text().toStdString(), HasSubstr("nonsense"));
    editor.setPlainText(source);
    click("runOwn");
    ASSERT_TRUE(finishes());
    click("copy");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("yours, try 2"));
}

TEST_F(LabPage, TheLessonsAdditionRuns) {
    click("lab");
    click("gpuTab");
    click("gpuNext");
    click("measure");
    ASSERT_TRUE(finishes());
    EXPECT_THAT(find<QLabel>("findings").text().toStdString(), HasSubstr("(11, 22, 33"));
}

TEST(CompilerErrors, AreFoundInEitherDriversWords) {
    EXPECT_EQ(errorsByLine("<kernel>:7:3: error: no\n<kernel>:9:1: warning: hm\nerror: /a/b.cl:12:5: what"),
              (std::map<int, std::string>{{7, "no"}, {12, "what"}}));
}

} // namespace
} // namespace epochscope::test
