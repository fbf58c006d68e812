#include "import/column_view.h"
#include "predict/predict_dialog.h"
#include "ui/window_fixture.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

TEST_F(Window, ShowsItsGuessesAndChangesOneWithAClick) {
    drop(scratch.write("t.csv", twoClassCsv(60)));
    ASSERT_TRUE(eventually([&] { return find("import").isVisible(); }));
    auto& view = find<ui::ColumnView>("columns");
    const QAbstractItemModelTester tester(view.model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_THAT(find<QLabel>("goal").text().toStdString(), HasSubstr("predict kind, one of 2 classes"));

    const QModelIndex role = view.model()->index(0, studio::ColumnModel::Use);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(role).center());
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr);
    menu->actions().at(static_cast<int>(Role::Target))->trigger();
    menu->close();
    ASSERT_TRUE(eventually([&] { return !studio.dataset()->encoding.classifies(); }));
    EXPECT_THAT(find<QLabel>("goal").text().toStdString(), HasSubstr("predict a, a number"));
    EXPECT_EQ(view.model()->index(2, studio::ColumnModel::Use).data().toString(), "Input");

    studio.document().undoStack().undo();
    click("primary");
    EXPECT_FALSE(find("import").isVisible());
    EXPECT_TRUE(reaches(State::Finished));
}

TEST_F(Window, LearnsPastedCellsAndPredictsACaseAndAFile) {
    QApplication::clipboard()->setText(QString::fromStdString(twoClassCsv(100)).replace(',', '\t'));
    press(Qt::Key_V, Qt::ControlModifier);
    ASSERT_TRUE(eventually([&] { return find("import").isVisible(); }));
    click("primary");
    ASSERT_TRUE(reaches(State::Finished));

    press(Qt::Key_P, Qt::ControlModifier);
    for (const auto& [typed, expected] : {std::pair("0,9", "high"), {"-1", "low"}}) {
        type("case a", typed);
        EXPECT_TRUE(eventually([&, label = expected] {
            return find("answer").accessibleDescription().startsWith(label);
        })) << typed;
    }
    const auto remarks = [&] { return find<QLabel>("remarks").text(); };
    type("case b", "many");
    EXPECT_TRUE(eventually([&] { return remarks().contains("not a plain number"); }));

    auto& dialog = find<ui::PredictDialog>("predict");
    dialog.predictFile(qString(scratch.write("new.csv", "b,a\n1,1\n-1,-1\n")));
    ASSERT_TRUE(eventually([&] { return remarks().contains("2 samples"); }));
    dialog.saveAs(qString(scratch / "out.csv"));
    EXPECT_THAT(contentOf(scratch / "out.csv"), ::testing::MatchesRegex("kind,.*\nhigh,.*\nlow,.*\n"));
}

} // namespace
} // namespace epochscope::test
