// Every format but plain tables and IDX. files/make.py wrote the files.
#include "readers/raw_data.h"
#include "readers/zip_archive.h"
#include "support/scratch.h"

#include <QImage>
#include <fmt/format.h>

namespace epochscope::test {
namespace {

using ::testing::ElementsAre;

Path fixture(const std::string& name) {
    return sourceFile("tests/readers/files") / name;
}

template <class Data> Data read(const Path& file, const Request& request = {}) {
    return std::get<Data>(readData(file, request).data);
}

std::string cellsOf(const Column& column) {
    std::vector<std::string> cells(column.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = column.text(row);
    }
    return fmt::to_string(fmt::join(cells, "|"));
}

TEST(Workbooks, GiveTheirFirstSheetWithDatesAndGaps) {
    for (const char* name :
         {"table.xlsx", "table.ods", "table.xls", "libreoffice/table.xlsx", "libreoffice/table.ods"}) {
        const auto table = read<Table>(fixture(name));
        ASSERT_EQ(table.listNames(), R"("size", "day", "kind")") << name;
        EXPECT_EQ(cellsOf(table.columns[0]), "1.5|") << name;
        EXPECT_EQ(cellsOf(table.columns[1]), "2024-02-29|2024-03-01") << name;
        EXPECT_EQ(cellsOf(table.columns[2]), "a, ü|b") << name;
        EXPECT_THAT([&] { read<Table>(fixture(name), {.settings = {.sheet = 3}}); }, isRefused("no sheet 3"));
    }
    EXPECT_EQ(read<Table>(fixture("table.xlsx")).lines.front(), 4U);
    EXPECT_EQ(read<Table>(fixture("table.ods"), {.settings = {.sheet = 2}}).columns[0].name, "other");
}

TEST(Workbooks, WithACellRepeatedPastTheLimitAreRefused) {
    EXPECT_THAT([] { read<Table>(fixture("repeats.ods")); }, isRefused("which are the limits"));
}

TEST(Files, CutShortAreRefused) {
    const Scratch scratch;
    for (const char* name : {"table.xlsx", "table.ods", "table.xls", "images.npz", "x.npy"}) {
        const std::string whole = contentOf(fixture(name));
        EXPECT_THAT([&] { readData(scratch.write(name, whole.substr(0, whole.size() * 3 / 4)), {}); },
                    isRefused("damaged"))
            << name;
    }
}

TEST(Numpy, ArraysBecomeTablesOrImages) {
    const auto table = read<Table>(fixture("x.npy"));
    ASSERT_EQ(table.columns.size(), 4U);
    EXPECT_EQ(cellsOf(table.columns[1]), "1|4");
    EXPECT_EQ(cellsOf(table.columns[3]), "cat|é");
    EXPECT_THAT([] { readData(fixture("objects.npy"), {}); }, isRefused("Python objects"));

    const auto images = read<Images>(fixture("images.npz"));
    EXPECT_THAT(images.shape, ElementsAre(5, 6, 3));
    EXPECT_THAT(std::vector(images.pixels.bytes.begin(), images.pixels.bytes.begin() + 4),
                ElementsAre(0, 30, 60, 1));
    EXPECT_EQ(cellsOf(images.labels), "0|1");
    EXPECT_EQ(cellsOf(read<Images>(fixture("images.npz"), {.settings = {}, .wantsTest = true}).labels), "1");
}

TEST(Fann, IsToldFromATableOfThreeColumns) {
    const Scratch scratch;
    const auto table = read<Table>(scratch.write("a", "2 2 3\n0.5 1 \n-1 1 -1\n2 3 1 -1\n-1\n"));
    EXPECT_EQ(cellsOf(table.columns.at(0)), "0.5|2");
    EXPECT_EQ(cellsOf(table.columns.at(2)), "1|0");
    EXPECT_EQ(read<Table>(scratch.write("b", "4 2 1\n5 6 7\n8 9 1\n")).rows(), 3U);
    EXPECT_THAT([&] { readData(scratch.write("c", "4 2 1\n5 6\n7\n8 9\n1\n"), {}); },
                isRefused("promises 4 samples"));
}

TEST(Cifar, BatchesAreReadInColourOrGrey) {
    const Scratch scratch;
    const std::string planes = std::string(1024, 'a') + std::string(1024, 'b') + std::string(1024, 'c');
    for (const char* name : {"ten/data_batch_1.bin", "ten/data_batch_2.bin", "ten/test_batch.bin"}) {
        scratch.write(name, '\1' + planes);
    }
    scratch.write("ten/batches.meta.txt", "plane\ncar\n\n");
    const auto ten = read<Images>(scratch / "ten");
    EXPECT_EQ(cellsOf(ten.labels), "car|car");
    EXPECT_THAT(std::string(ten.pixels.bytes.begin(), ten.pixels.bytes.end()),
                ::testing::StartsWith("abcabc"));
    EXPECT_TRUE(readData(scratch / "ten", {}).hasTest);

    const auto hundred =
        read<Images>(scratch.write("train.bin", "\3\x2a" + planes), {.settings = {.colour = Colour::Grey}});
    EXPECT_EQ(cellsOf(hundred.labels), "42");
    EXPECT_THAT(hundred.shape, ElementsAre(32, 32));
    EXPECT_THAT([&] { readData(scratch.write("data_batch_1", "\x80\2}q"), {}); },
                isRefused("binary edition"));
}

class Pictures : public ::testing::Test {
protected:
    Pictures() {
        const ZipArchive archive(fixture("pictures.zip"));
        for (const QString& name : archive.names()) {
            scratch.write(name.toStdString(), archive.read(name).toStdString());
        }
    }

    Scratch scratch;
};

TEST_F(Pictures, LookAlikeInEveryFormatFromAFolderOrAZip) {
    for (const Path& source : {scratch / "set", fixture("pictures.zip")}) {
        const auto images = read<Images>(source, {.settings = {.colour = Colour::Grey}});
        ASSERT_THAT(images.shape, ElementsAre(16, 32));
        EXPECT_EQ(cellsOf(images.labels), "a|a|a|a|b|b|b|b");
        EXPECT_THAT(images.notes, ElementsAre(::testing::HasSubstr("passed over: 1")));
        for (std::size_t row = 0; row < images.pixels.rows; ++row) {
            EXPECT_NEAR(images.pixels.input(row, 2 * 32 + 4), 40, 6) << images.files[row];
            EXPECT_NEAR(images.pixels.input(row, 2 * 32 + 28), 255, 6) << images.files[row];
        }
    }
}

TEST_F(Pictures, CanBeListedInATable) {
    const auto images =
        read<Images>(scratch.write("list.csv", "age,file\n3.5,b\\turned.jpg\n4,a/alpha.png\n"));
    EXPECT_THAT(images.files, ElementsAre("b/turned.jpg", "a/alpha.png"));
    EXPECT_EQ(cellsOf(images.labels), "3.5|4");
    EXPECT_THAT([&] { readData(scratch.write("list.csv", "file,k\na/alpha.png,1\ngone.png,2\n"), {}); },
                isRefused("gone.png: There is no such file"));
}

TEST_F(Pictures, AreFittedToAModelAndNamedWhenDamaged) {
    const auto one = read<Images>(scratch / "set/b/turned.jpg",
                                  {.settings = {}, .targets = Targets::Skipped, .imageShape = {8, 8, 3}});
    EXPECT_EQ(one.pixels.bytes.size(), 8U * 8 * 3);
    scratch.write("set/b/half.png", contentOf(scratch / "set/a/alpha.png").substr(0, 60));
    EXPECT_THAT([&] { readData(scratch / "set", {}); }, isRefused("b/half.png: "));
}

TEST_F(Pictures, ComeFromTheCacheUntilOneChanges) {
    for (int i = 0; i < 20; ++i) {
        scratch.write(fmt::format("set/c/{}.png", i), contentOf(scratch / "set/a/alpha.png"));
    }
    int decoded = 0;
    const Request counting{.settings = {}, .progress = [&](double) { ++decoded; }};
    const auto first = read<Images>(scratch / "set");
    EXPECT_EQ(read<Images>(scratch / "set", counting).pixels.bytes, first.pixels.bytes);
    EXPECT_EQ(decoded, 0);
    QImage black(32, 16, QImage::Format_RGB32);
    black.fill(0);
    black.save(qString(scratch / "set/c/7.png"));
    EXPECT_NE(read<Images>(scratch / "set").pixels.bytes, first.pixels.bytes);
}

} // namespace
} // namespace epochscope::test
