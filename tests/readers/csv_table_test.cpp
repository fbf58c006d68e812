#include "readers/csv_table.h"
#include "support/scratch.h"

#include <fmt/core.h>

namespace epochscope::test {
namespace {

using namespace std::string_literals;

/// Names, then rows: numbers by value and other cells in quotes.
std::string summaryOf(const std::string& content) {
    const Scratch scratch;
    const Table table =
        parseTable(readTextFile(scratch.write("table", content), maxTableBytes), ignoreProgress);
    std::string summary = table.hasHeader ? table.listNames() : "no header";
    for (std::size_t row = 0; row < table.rows(); ++row) {
        summary += " |";
        for (const Column& column : table.columns) {
            summary += column.number(row) ? fmt::format(" {}", *column.number(row))
                                          : fmt::format(" '{}'", column.text(row));
        }
    }
    return summary;
}

TEST(Tables, ReadAlikeHoweverTheyWereSaved) {
    for (const std::string& content : {
             "x,y,k\n1.5,-2,a\n3,4,b\n"s,
             "x,y,k\r\n1.5,-2,a\r\n3,4,b"s,
             "x,y,k\r1.5,-2,a\r3,4,b\r"s,
             "\xef\xbb\xbf"
             "x, y, k\n 1.5, -2, a \n+3, 4e0, b\n\n,,\n"s,
             "x;y;k\n1,5;-2;a\n3;4;b\n"s,
             "x\ty\tk\n1.5\t−2\ta\n3\t4\tb\n"s,
             "\"x\",\"y\",\"k\"\n\"1,5\",\"-2\",\"a\"\n\"3\",\"4\",\"b\"\n"s,
             "Measurements,,\n\nx,y,k,\n1.5,-2,a,\n3,4,b\n"s,
             ",x,y,k\n,1.5,-2,a\n,3,4,b\n"s,
         }) {
        EXPECT_EQ(summaryOf(content), R"("x", "y", "k" | 1.5 -2 'a' | 3 4 'b')") << content;
    }
    EXPECT_EQ(summaryOf("\xff\xfex\0,\0\xe9\0\n\0001\0,\0002\0"s), R"("x", "é" | 1 2)");
}

TEST(Tables, NeedNoHeader) {
    EXPECT_EQ(summaryOf("5.1,3,setosa\n4,2,other\n"), "no header | 5.1 3 'setosa' | 4 2 'other'");
    EXPECT_EQ(summaryOf("?,3,1\n4,2,0\n"), "no header | '?' 3 1 | 4 2 0");
    EXPECT_EQ(summaryOf("0,1,1\n1,1,0\n"), "no header | 0 1 1 | 1 1 0");
    EXPECT_EQ(summaryOf("2019,2020,y\n7,8,9\n"), R"("2019", "2020", "y" | 7 8 9)");
    EXPECT_EQ(summaryOf("0,1,y\n7,8,9\n"), R"("0", "1", "y" | 7 8 9)");
}

TEST(Tables, KeepSeparatorsAndLineBreaksInQuotes) {
    EXPECT_EQ(summaryOf("x,k\n1,\"a, \"\"b\"\"\nc\"\n"), "\"x\", \"k\" | 1 'a, \"b\"\nc'");
}

TEST(Tables, DoNotGuessAtAnAmbiguousComma) {
    EXPECT_EQ(summaryOf("x;y\n1,234;1\n"), R"("x", "y" | '1,234' 1)");
}

TEST(Tables, ThatAreBrokenSayHow) {
    const auto reading = [](const std::string& content) { return [content] { summaryOf(content); }; };
    EXPECT_THAT(reading(""), isRefused("empty"));
    EXPECT_THAT(reading("\n\n"), isRefused("no rows"));
    EXPECT_THAT(reading("x,y\n"), isRefused("header but no rows"));
    EXPECT_THAT(reading("x,y,k\n1,2,a\n3,4"), isRefused("Line 3 has 2 cells where the table has 3"));
    EXPECT_THAT(reading("x,y\n1,2\n3,\"4\n5,6\n"), isRefused("quote that opens after line 2"));
    EXPECT_THAT(reading("x,x\n1,2\n"), isRefused("both named"));
    EXPECT_THAT(reading("x,caf\xe9\n1,2\n"), isRefused("not UTF-8"));
    EXPECT_THAT([] { readTextFile(Scratch().write("big", "12345"), 4); }, isRefused("limit"));
}

} // namespace
} // namespace epochscope::test
