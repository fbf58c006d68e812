// What is guessed about a table's columns, and how they are split and encoded.
#include "readers/csv_table.h"
#include "samples/dataset.h"
#include "support/scratch.h"

#include <fmt/format.h>

#include <set>

namespace epochscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Table tableOf(const std::string& header, int rows, const std::function<std::string(int)>& rowAt) {
    std::string csv = header;
    for (int row = 0; row < rows; ++row) {
        csv += '\n' + rowAt(row);
    }
    return parseTable(csv, ignoreProgress);
}

double noise(int row) {
    return std::sin(row * row + 1.0);
}

TEST(Dates, AreReadInTheirUsualForms) {
    constexpr double leapDay = 19'782;
    for (const char* text :
         {"2024-02-29", "2024/2/29", "29.02.2024", "29/02/24", "29-Feb-2024", "February 29, 2024"}) {
        EXPECT_EQ(parseDate(text, DateOrder::DayFirst), leapDay) << text;
    }
    for (const char* text : {"2024-02-29T18:00:00.000Z", "2/29/2024 6:00 PM"}) {
        EXPECT_EQ(parseDate(text, DateOrder::MonthFirst), leapDay + 0.75) << text;
    }
    EXPECT_EQ(parseDate("18.00.00", DateOrder::DayFirst), 0.75);
    for (const char* text : {"2023-02-29", "1.2.10", "10-20", "A/5 21171", "25:00", "", "2024-02-29 rain"}) {
        EXPECT_EQ(parseDate(text, DateOrder::DayFirst), std::nullopt) << text;
    }
}

TEST(Survey, PointsOutLabelsThatDifferOnlyInCase) {
    const Table table = tableOf("x,kind", 30, [](int row) {
        return fmt::format("{},{}", noise(row), row == 7 ? "Cat" : std::array{"cat", "dog"}.at(row % 2));
    });
    EXPECT_THAT(surveyTable(table, {}).columns[1].remark, HasSubstr(R"("cat" and "Cat" count as different)"));
}

TEST(Survey, NamesTheCellThatKeepsAColumnFromBeingNumbers) {
    const Table table = tableOf("x,price,y", 60, [](int row) {
        return fmt::format("{},{},{}", noise(row),
                           row % 3 == 0 ? fmt::format("ca. {}", row) : fmt::format("{}.5", row), row % 2);
    });
    EXPECT_THAT(surveyTable(table, {}).columns[1].remark, HasSubstr("cells such as \"ca. 0\""));
}

TEST(Survey, ALastRowOfTotalsIsNoSampleIfItAddsUp) {
    const auto rowsWith = [](const std::string& last) {
        return parseTable("shop,sales\na,1\nb,2\nc,6\n" + last, ignoreProgress).rows();
    };
    EXPECT_EQ(rowsWith("Total,9"), 3U);
    EXPECT_EQ(rowsWith("Mean,3"), 3U);
    EXPECT_EQ(rowsWith("Total,7"), 4U);
    EXPECT_EQ(rowsWith("d,9"), 4U);
}

TEST(Survey, TellsTypesAndLeavesOutWhatCannotHelp) {
    const Table table = tableOf("customer_id,doors,country,remark,same,born,Y1,x,Y2", 60, [](int row) {
        return fmt::format("{},{},{},word{},1,{}/{}/1990,{},{},{}", 500 - row, row % 2 == 0 ? "2" : "5more",
                           std::array{"NA", "DE", "", "FR"}.at(row % 4), row, row * 7 % 12 + 1,
                           row * 11 % 28 + 1, noise(row), noise(row + 99), noise(row + 200));
    });
    const Survey survey = surveyTable(table, {});
    std::vector<std::string> guesses;
    for (const ColumnFacts& column : survey.columns) {
        guesses.push_back(fmt::format("{} {}", describe(column.type).name, describe(column.role).name));
        EXPECT_EQ(column.role == Role::Ignored, column.remark.ends_with("left out.")) << column.name;
    }
    EXPECT_THAT(guesses, ElementsAre("number ignored", "category input", "category input", "text ignored",
                                     "number ignored", "date input", "number ignored", "number input",
                                     "number target"));
    EXPECT_EQ(survey.columns[2].missing, 15U);
    EXPECT_EQ(survey.columns[5].order, DateOrder::MonthFirst);
    EXPECT_EQ(survey.split, SplitRule::Random);
    EXPECT_EQ(surveyTable(table, {.columns = {{"y1", {.role = Role::Input}}}}).columns[6].role, Role::Input);
    EXPECT_THAT([&] { surveyTable(table, {.columns = {{"y3", {}}}}); }, isRefused("no column \"y3\""));
}

TEST(Survey, PointsOutAnInputThatIsTheTargetInOtherUnits) {
    const Table table = tableOf("x,feet,metres", 40, [](int row) {
        return fmt::format("{},{:.3f},{}", noise(row + 50), 3.28 * noise(row), noise(row));
    });
    EXPECT_EQ(surveyTable(table, {}).columns[0].remark, "");
    EXPECT_THAT(surveyTable(table, {}).columns[1].remark, HasSubstr("gives the target away"));
}

TEST(Gaps, AreFilledAndFlaggedInInputsAndDropTheRowInTheTarget) {
    const Table table = tableOf("x,y", 40, [](int row) {
        return fmt::format("{},{}", row % 10 == 3 ? -999 : 5 + noise(row),
                           row < 2 ? "?" : fmt::to_string(noise(row + 50)));
    });
    const Dataset dataset = prepareDataset(table, {.validation = 0});
    ASSERT_EQ(dataset.samples->rows, 38U);
    EXPECT_THAT(dataset.notes, ::testing::Contains(HasSubstr("without a target are left out: 2 of 40")));
    EXPECT_NEAR(dataset.encoding.inputs[0].mean, 5, 0.5);
    EXPECT_EQ(dataset.samples->input(0, 1), 0);
    EXPECT_THAT((std::vector{dataset.samples->input(1, 0), dataset.samples->input(1, 1)}), ElementsAre(0, 1));
    EXPECT_LT(prepareDataset(table, {.columns = {{"x", {.keepsSentinel = true}}}}).encoding.inputs[0].mean,
              -40);
}

TEST(Categories, ComeFromTheTrainingPartAlone) {
    const Table table = tableOf("k,x,y", 50, [](int row) {
        return fmt::format("{},{},{}", row > 45 ? "late" : (row % 3 == 0 ? "b" : "a"), noise(row),
                           noise(row + 50));
    });
    const Dataset dataset = prepareDataset(table, {.split = SplitRule::Time});
    EXPECT_THAT(dataset.encoding.inputs[0].categories, ElementsAre("a", "b"));
    EXPECT_EQ(dataset.samples->input(0, 1), 1);
    EXPECT_EQ(dataset.samples->input(49, 0) + dataset.samples->input(49, 1), 0);
}

void expectSidesShareNothing(const Split& split, const std::function<std::uint32_t(std::uint32_t)>& groupOf) {
    std::set<std::uint32_t> trained;
    std::ranges::transform(split.training, std::inserter(trained, trained.end()), groupOf);
    EXPECT_NEAR(split.validation.size(), split.training.size() / 4.0, 10);
    for (const std::uint32_t row : split.validation) {
        EXPECT_FALSE(trained.contains(groupOf(row))) << row;
    }
}

TEST(Split, KeepsDuplicatesAndGroupsOnOneSide) {
    const Table twice =
        tableOf("x,y", 200, [](int row) { return fmt::format("{},{}", noise(row % 100), row % 2); });
    expectSidesShareNothing(prepareDataset(twice, {}).split, [](std::uint32_t row) { return row % 100; });

    const Table hulls = tableOf("length,beam,speed,drag", 200, [](int row) {
        return fmt::format("{},{},{},{}", noise(row / 10), noise(row / 10 + 50), row % 10, noise(row));
    });
    EXPECT_THAT(surveyTable(hulls, {}).configuration, ElementsAre(0, 1));
    expectSidesShareNothing(prepareDataset(hulls, {.groups = {"length", "beam"}}).split,
                            [](std::uint32_t row) { return row / 10; });
}

TEST(Split, HoldsOutTheLatestRowsOfASeriesEvenIfTheyComeFirst) {
    const Table table = tableOf("day,x,y", 25, [](int row) {
        return fmt::format("2024-03-{:02},{},{}", 25 - row, noise(row), noise(row + 50));
    });
    EXPECT_THAT(prepareDataset(table, {}).split.validation, ElementsAre(0, 1, 2, 3, 4));
}

TEST(PastRows, ShowEarlierTargetsButNeverTheRowsOwn) {
    for (const bool newestFirst : {false, true}) {
        const Table table = tableOf("day,y", 25, [&](int row) {
            return fmt::format("2024-03-{:02},{}", newestFirst ? 25 - row : row + 1, noise(row));
        });
        const Dataset dataset =
            prepareDataset(table, {.window = 2, .columns = {{"day", {.role = Role::Ignored}}}});
        const Samples& samples = *dataset.samples;
        ASSERT_EQ(samples.width, 2U);
        EXPECT_EQ(samples.input(9, 0), samples.targets[newestFirst ? 10 : 8]);
        EXPECT_EQ(samples.input(9, 1), samples.targets[newestFirst ? 11 : 7]);
    }
}

} // namespace
} // namespace epochscope::test
