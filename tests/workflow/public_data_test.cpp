// Real files as people published them, from a folder beside the checkout.
#include "network/json.h"
#include "readers/raw_data.h"
#include "support/scratch.h"
#include "support/sessions.h"
#include "support/test_device.h"
#include "training/doctor.h"
#include "workflow/opening.h"

namespace epochscope::test {
namespace {

class PublicData : public ::testing::Test {
protected:
    void SetUp() override {
        if (!exists(folder)) {
            GTEST_SKIP() << "There is no ../shared folder with public data.";
        }
    }

    Path folder = sourceFile("../shared/data");
};

TEST_F(PublicData, TablesHaveTheirPublishedCounts) {
    using Counts = std::array<std::size_t, 3>; // rows, columns, missing cells
    for (const auto& [name, expected] :
         std::map<std::string, Counts>{{"tables/penguins.csv", {344, 8, 19}},
                                       {"tables/iris.data", {150, 5, 0}},
                                       {"tables/winequality-red.csv", {1599, 12, 0}},
                                       {"tables/banknote.csv", {1372, 5, 0}},
                                       {"tables/ionosphere.data", {351, 35, 0}},
                                       {"tables/breast-cancer-wisconsin.data", {699, 11, 16}},
                                       {"tables/wdbc-kaggle.csv", {569, 32, 0}},
                                       {"tables/car.data", {1728, 7, 0}},
                                       {"tables/letter-recognition.data", {20000, 17, 0}},
                                       {"tables/titanic.csv", {891, 12, 866}},
                                       {"tables/airfoil-self-noise.dat", {1503, 6, 0}},
                                       {"tables/yacht-hydrodynamics.data", {308, 7, 0}},
                                       {"tables/concrete.xls", {1030, 9, 0}},
                                       {"tables/auto-mpg.data", {398, 9, 6}},
                                       {"tables/energy-enb2012.xlsx", {768, 10, 0}},
                                       {"tables/energy-enb2012.csv", {768, 10, 0}},
                                       {"tables/california-housing.csv", {20640, 10, 207}},
                                       {"tables/air-quality.csv", {9357, 15, 16701}},
                                       {"fann/thyroid.train", {3600, 22, 0}},
                                       {"fann/xor.data", {4, 3, 0}}}) {
        const Survey survey = openFile(folder / name, ignoreProgress).dataset->survey;
        Counts found{survey.rows, survey.columns.size(), 0};
        for (const ColumnFacts& column : survey.columns) {
            found[2] += column.missing;
        }
        EXPECT_EQ(found, expected) << name;
    }
}

TEST_F(PublicData, TheDoctorTakesNoEarlyBestForALowRate) {
    Opened opened = openFile(folder / "tables/titanic.csv", ignoreProgress);
    opened.design.training.rate = 0.001;
    opened.design.training.epochs = 30;
    Session session(backend(), opened);
    advanceBy(session.run(), UINT32_MAX);
    ASSERT_LT(session.run().keptStep().value(), session.run().totalSteps() / 4);
    const auto found = Doctor(backend(), session.run()).examine();
    EXPECT_TRUE(!found || found->ailment != Ailment::RateTooLow);
}

TEST_F(PublicData, ImagesHaveTheirPublishedCounts) {
    for (const auto& [name, rows, inputs] :
         {std::tuple("cifar10-png", 400U, 3072U), {"mnist", 10'000, 784}}) {
        const auto dataset = openFile(folder / name, ignoreProgress).dataset;
        EXPECT_EQ(
            std::tuple(dataset->samples->rows, dataset->samples->width, dataset->encoding.classes.size()),
            std::tuple(rows, inputs, 10U));
    }
}

TEST_F(PublicData, AwkwardCellsAreReadAsPublished) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "csv-spectrum/csvs")) {
        ++files;
        const auto table = std::get<Table>(readData(entry.path(), {}).data);
        const Json rows = parseJson(
            contentOf(folder / "csv-spectrum/json" / entry.path().filename().replace_extension(".json")));
        ASSERT_EQ(table.rows(), rows.size()) << entry;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (const Column& column : table.columns) {
                // A line break inside a cell is read the same however it was written.
                EXPECT_EQ(column.text(row),
                          QString::fromStdString(rows[row].at(column.name)).remove('\r').toStdString())
                    << entry;
            }
        }
    }
    EXPECT_EQ(files, 11);
}

} // namespace
} // namespace epochscope::test
