#include "readers/csv_table.h"
#include "support/scratch.h"

#include <fmt/core.h>

#include <random>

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

TEST(Tables, KeepTheSpellingOfALabelThatComesLate) {
    for (const char* late :
         {"0.50", "0,25", "+3", "007", ".5", "2.", "1e3", "0.00001", "12%", "-0.75", "40"}) {
        std::string text = "dose;k\n";
        for (int row = 0; row < 80; ++row) {
            text += "1;a\n";
        }
        EXPECT_EQ(parseTable(text + late + ";b\n", ignoreProgress).columns[0].text(80), late);
    }
    std::string codes = "code;k\n";
    for (int row = 0; row < 3000; ++row) {
        codes += fmt::format("{:05};a\n", row);
    }
    EXPECT_EQ(parseTable(codes, ignoreProgress).columns[0].text(2999), "02999");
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
             "  x    y  k\n1.5   -2  \"a\" \n  3    4\tb\n"s,
             "x\t\ty\tk\n1.5\t-2\t\t\ta\n3\t\t4\t\tb\n"s,
             "sep=;\r\nx;y;k\r\n$1.50;-2%;a\r\n3;4;b\r\n"s,
         }) {
        EXPECT_EQ(summaryOf(content), R"("x", "y", "k" | 1.5 -2 'a' | 3 4 'b')") << content;
    }
    EXPECT_EQ(summaryOf("\xff\xfex\0,\0\xe9\0\n\0001\0,\0002\0"s), R"("x", "é" | 1 2)");
    EXPECT_EQ(summaryOf("\x80,cr\xe8me\n1,2\n"), R"("€", "crème" | 1 2)");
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
    EXPECT_EQ(summaryOf("x;y\n1.234;0,5\n"), R"("x", "y" | 1234 0.5)");
    EXPECT_EQ(summaryOf("x,y\n\"1,234\",\"1,000,000.5\"\n"), R"("x", "y" | 1234 1000000.5)");
}

/// Numbers, words and gaps, written in one dialect.
struct RandomTable {
    std::string text;
    std::string summary;

    RandomTable(std::mt19937& random, const std::string& separator, bool decimalComma,
                const std::string& lineEnd) {
        const std::size_t columns = 2 + random() % 5;
        for (std::size_t i = 0; i < columns; ++i) {
            text += fmt::format("{}n{}", i == 0 ? "" : separator, i);
            summary += fmt::format("{}\"n{}\"", i == 0 ? "" : ", ", i);
        }
        for (std::size_t rows = 3 + random() % 30; rows > 0; --rows) {
            text += lineEnd;
            summary += " |";
            for (std::size_t i = 0; i < columns; ++i) {
                addCell(random, i, separator, decimalComma);
            }
        }
    }

    void addCell(std::mt19937& random, std::size_t i, const std::string& separator, bool decimalComma) {
        const bool allowsGaps = separator != "   ";
        const std::array words{"plain", "two words", "a,b;c", "say \"hi\"", "über", "two\nlines"};
        const double number = static_cast<int>(random() % 4001 - 2000) / 4.0 + 0.5;
        const bool isWord = i % 3 == 2;
        const bool isGap = allowsGaps && i > 0 && random() % 9 == 0;
        const QString cell = isGap ? ""
                             : isWord
                                 ? words.at(random() % (words.size() - (allowsGaps ? 0 : 1)))
                                 : QString::number(number, 'f', 2).replace('.', decimalComma ? ',' : '.');
        const bool needsQuotes = (isWord && !isGap) || cell.contains(separator.c_str());
        text += (i == 0 ? "" : separator) +
                (needsQuotes ? '"' + QString(cell).replace('"', "\"\"") + '"' : cell).toStdString();
        summary += isWord || isGap ? " '" + cell.toStdString() + "'" : fmt::format(" {}", number);
    }
};

TEST(Tables, OfRandomCellsSurviveEveryDialect) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 10; ++trial) {
        for (const char* separator : {",", ";", "\t", "|", "   "}) {
            for (const char* lineEnd : {"\n", "\r\n", "\r"}) {
                const RandomTable table(random, separator, trial % 2 == 0, lineEnd);
                ASSERT_EQ(summaryOf(table.text), table.summary) << table.text;
            }
        }
    }
}

TEST(Tables, TooLargeForOneCoreKeepTheirOrderAndTheirLines) {
    for (const char* cell : {"a b", "\"a\nb\nc\nd\ne\nf\ng\nh\""}) {
        std::string csv = "x,k\n";
        for (int row = 0; row < 300'000; ++row) {
            csv += fmt::format("{},{}\n", row, row % 1000 == 999 ? fmt::format("w{}", row) : cell);
        }
        const Table table = parseTable(csv, ignoreProgress);
        ASSERT_EQ(table.rows(), 300'000U);
        EXPECT_EQ(table.columns[0].number(299'998), 299'998);
        EXPECT_EQ(table.columns[1].text(299'999), "w299999");
        EXPECT_EQ(table.columns[1].words().size(), 301U);
        EXPECT_EQ(table.lines.back(), std::ranges::count(csv, '\n'));
    }
}

TEST(Tables, ThatAreBrokenSayHow) {
    const auto reading = [](const std::string& content) { return [content] { summaryOf(content); }; };
    EXPECT_THAT(reading(""), isRefused("empty"));
    EXPECT_THAT(reading("\n\n"), isRefused("no rows"));
    EXPECT_THAT(reading("x,y\n"), isRefused("header but no rows"));
    EXPECT_THAT(reading("x,y,k\n1,2,a\n3,4"), isRefused("Line 3 has 2 cells where the table has 3"));
    EXPECT_THAT(reading("x,y\n1,2\n3,\"4\n5,6\n"), isRefused("quote that opens after line 2"));
    EXPECT_THAT(reading("x,x\n1,2\n"), isRefused("both named"));
    EXPECT_THAT(reading("\x7f"
                        "ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"s),
                isRefused("neither text"));
    EXPECT_THAT([] { readTextFile(Scratch().write("big", "12345"), 4); }, isRefused("limit"));
}

} // namespace
} // namespace epochscope::test
