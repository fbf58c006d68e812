#include "readers/csv_table.h"
#include "samples/dataset.h"
#include "samples/generators.h"
#include "shared/random.h"
#include "support/scratch.h"

#include <fmt/core.h>

#include <set>

namespace epochscope::test {
namespace {

using ::testing::ElementsAre;

Dataset prepare(const std::string& csv, const std::vector<std::string>& targets = {},
                DataSettings settings = {}) {
    settings.targets = targets;
    return prepareDataset(parseTable(csv, ignoreProgress), settings);
}

TEST(Predicting, NamesABlankRowThatMovesTheAnswersUp) {
    const Encoding encoding = prepare(twoClassCsv(40)).encoding;
    const auto remarksOn = [&](const std::string& csv) {
        return encode(parseTable(csv, ignoreProgress), encoding, Targets::Skipped).remarks;
    };
    EXPECT_THAT(remarksOn("a,b\n0,0\n,\n0.1,0\n"), ElementsAre(::testing::StartsWith("Line 3 is blank")));
    EXPECT_THAT(remarksOn("a,b,note\n0,0,x\n0.1,0,\"two\nlines\"\n,,\n"), ::testing::IsEmpty());
}

TEST(Shuffle, IsAPermutationOfAnySize) {
    for (const unsigned count : {1U, 2U, 3U, 16U, 17U, 1000U, 65537U}) {
        std::set<unsigned> seen;
        const unsigned side = counter::shuffle_side(count);
        for (unsigned i = 0; i < count; ++i) {
            seen.insert(
                counter::shuffled(counter::random_key(1, counter::PURPOSE_SHUFFLE, count), i, count, side));
        }
        EXPECT_EQ(seen.size(), count);
        EXPECT_EQ(*seen.rbegin(), count - 1);
    }
}

TEST(Shuffle, MakesEveryPairOfNeighboursAboutEquallyLikely) {
    constexpr unsigned count = 7;
    std::map<std::pair<unsigned, unsigned>, int> pairs;
    for (unsigned epoch = 0; epoch < 42'000; ++epoch) {
        const auto at = [&](unsigned i) {
            return counter::shuffled(counter::random_key(1, counter::PURPOSE_SHUFFLE, epoch), i, count,
                                     counter::shuffle_side(count));
        };
        ++pairs[{at(0), at(1)}];
    }
    EXPECT_EQ(pairs.size(), 42U);
    for (const auto& [pair, times] : pairs) {
        EXPECT_NEAR(times, 1000, 150);
    }
}

TEST(Split, HoldsOutTheSameShareOfEachClassButNeverAllOfOne) {
    std::vector<std::uint32_t> strata(100, 0);
    strata.resize(110, 1);
    strata.push_back(2);
    const Split split = stratifiedSplit(strata, 0.7, 1);
    std::vector<int> held(3);
    for (const std::uint32_t row : split.validation) {
        ++held[strata[row]];
    }
    EXPECT_THAT(held, ElementsAre(70, 7, 0));
    std::set all(split.training.begin(), split.training.end());
    all.insert(split.validation.begin(), split.validation.end());
    EXPECT_EQ(all.size(), strata.size());
    EXPECT_EQ(split.training.size() + split.validation.size(), strata.size());
    EXPECT_NE(stratifiedSplit(strata, 0.7, 2).validation, split.validation);
}

TEST(Dataset, IsStandardisedFromTheTrainingPartAlone) {
    std::string csv = "x,constant,y\n";
    for (int row = 0; row < 50; ++row) {
        csv += fmt::format("{},7,{}\n", 1e12 + row * row, row * 1e-30);
    }
    const Dataset dataset = prepare(csv);
    ASSERT_EQ(dataset.split.validation.size(), 10U);
    ASSERT_EQ(dataset.samples->width, 1U);
    double sum = 0;
    double squares = 0;
    double targetSquares = 0;
    for (const std::uint32_t row : dataset.split.training) {
        sum += dataset.samples->input(row, 0);
        squares += std::pow(dataset.samples->input(row, 0), 2);
        targetSquares += std::pow(dataset.samples->targets[row], 2);
    }
    EXPECT_NEAR(sum / 40, 0, 1e-5);
    EXPECT_NEAR(squares / 40, 1, 1e-5);
    EXPECT_NEAR(targetSquares / 40, 1, 1e-5);
}

TEST(Dataset, LabelsStayTheUsersOwn) {
    EXPECT_THAT(prepare("x,y\n1,10\n2,-1\n3,10.0\n4,-1\n").encoding.classes, ElementsAre("-1", "10"));
    EXPECT_THAT(prepare("x,y\n1,NA\n2,EU\n3,NA\n").encoding.classes, ElementsAre("EU", "NA"));
    EXPECT_FALSE(prepare("x,y\n1,0.5\n2,1.5\n3,0.5\n").encoding.classifies());
    EXPECT_FALSE(prepare("x,y\n1,0\n2,1\n", {}, {.task = Task::Regress}).encoding.classifies());
}

TEST(Dataset, TargetsAreFoundByNameOrNumber) {
    const std::string csv = "Size,Age,Price\n1,2.5,3.5\n4,5.5,6.5\n7,8.5,9.5\n";
    EXPECT_EQ(prepare(csv).encoding.targets[0].name, "Price");
    EXPECT_EQ(prepare(csv, {"age"}).encoding.targets[0].name, "Age");
    EXPECT_EQ(prepare(csv, {"1", "Price"}).samples->targetWidth, 2U);
    EXPECT_THAT([&] { prepare(csv, {"cost"}); }, isRefused("one of \"Size\", \"Age\", \"Price\""));
}

TEST(Dataset, RowNumbersAreLeftOutVisibly) {
    const Dataset dataset = prepare(",x,y\n0,5,a\n1,6,a\n2,7,b\n");
    EXPECT_EQ(dataset.samples->width, 1U);
    EXPECT_THAT(dataset.survey.columns[0].remark, ::testing::HasSubstr("left out"));
    EXPECT_EQ(prepare("index,x,y\n1.33,5,a\n1.5,6,a\n2.4,7,b\n").samples->width, 2U);
}

TEST(Dataset, ALoneClassAtEitherEndIsQuestioned) {
    std::string rows;
    for (int row = 0; row < 40; ++row) {
        rows += fmt::format("{}.5,{}\n", row, row % 2 == 0 ? "setosa" : "virginica");
    }
    EXPECT_THAT([&] { prepare("400,species\n" + rows); }, isRefused("If that line is a header"));
    EXPECT_THAT([&] { prepare(rows + "1,virg"); }, isRefused("seems truncated"));
    EXPECT_EQ(prepare(rows + "1,rare").encoding.classes.size(), 3U);
}

TEST(Dataset, BadCellsAreNamed) {
    const std::string csv = twoClassCsv(40) + "\n0.1,1..2,low\n";
    EXPECT_THAT([&] { prepare(csv); }, isRefused("Line 43, column 2 (\"b\") holds \"1..2\""));
    EXPECT_EQ(prepare(csv, {}, {.columns = {{"b", {.type = ColumnType::Number}}}}).survey.columns[1].missing,
              1U);
    EXPECT_THAT([] { prepare("x,y\n1,a\n2,a\n"); }, isRefused("only one class"));
}

TEST(Encoding, OtherTablesMatchByNameOrPlace) {
    const Dataset dataset = prepare("a,kind,b\n1,p,10\n3,q,30\n", {"kind"});
    const auto inputsOf = [&](const char* csv) {
        return encode(parseTable(csv, ignoreProgress), dataset.encoding, Targets::Skipped).samples.floats;
    };
    for (const char* csv : {"B,other,A\n10,x,3\n", "3,10\n", "3,p,10\n"}) {
        EXPECT_THAT(inputsOf(csv), ElementsAre(1, -1)) << csv;
    }
    EXPECT_THAT([&] { inputsOf("a,c\n1,2\n"); }, isRefused("\"b\" is missing"));
    EXPECT_THAT(
        [&] { encode(parseTable("a,kind,b\n1,r,1\n", ignoreProgress), dataset.encoding, Targets::Wanted); },
        isRefused("class \"r\""));
}

TEST(Generators, FollowSizeNoiseAndSeed) {
    for (auto source = Source::Xor; source <= Source::Surface;
         source = static_cast<Source>(static_cast<int>(source) + 1)) {
        const auto generate = [&](double noise, unsigned seed) {
            const DataSettings settings{.source = source, .samples = 77, .noise = noise, .dataSeed = seed};
            const Dataset dataset = prepareDataset(generateTable(settings), settings);
            EXPECT_EQ(dataset.samples->rows, 77U);
            EXPECT_EQ(dataset.encoding.classifies(), source < Source::Curve);
            return std::pair(dataset.samples->floats, dataset.samples->targets);
        };
        EXPECT_EQ(generate(0.1, 1), generate(0.1, 1));
        EXPECT_NE(generate(0.1, 1), generate(0.3, 1));
        EXPECT_NE(generate(0.1, 1), generate(0.1, 2));
    }
}

} // namespace
} // namespace epochscope::test
