// Both programs, as a shell would run them.
#include "readers/csv_table.h"
#include "support/programs.h"
#include "support/scratch.h"
#include "workflow/opening.h"

#include <fmt/core.h>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

class Programs : public ::testing::Test {
protected:
    Programs() { scratch.write("t.data", twoClassCsv(200)); }

    [[nodiscard]] Outcome cli(const QString& line, const QStringList& environment = {}) const {
        return runProgram("epochscope-cli", line.split(' ', Qt::SkipEmptyParts), scratch / "", environment);
    }

    [[nodiscard]] Outcome studio(const QString& line, const QStringList& environment = {}) const {
        return runProgram("epochscope", (line + " --screenshot s.png").split(' ', Qt::SkipEmptyParts),
                          scratch / "", environment);
    }

    static void expectFailure(const Outcome& outcome, int status, const std::string& words) {
        EXPECT_EQ(outcome.status, status) << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr(words));
        EXPECT_EQ(outcome.out, "");
    }

    [[nodiscard]] QStringList withoutDriver() const {
        return {"OCL_ICD_VENDORS=" + qString(scratch.write("empty/none", "").parent_path())};
    }

    Scratch scratch;
};

TEST_F(Programs, ListDevices) {
    const Json first = cli("devices --json").json().at(0);
    EXPECT_NE(first.at("name"), "");
    EXPECT_THAT(first.at("type"), ::testing::AnyOf("cpu", "gpu"));
}

TEST_F(Programs, GiveTheSameWeightsForTheSameSeedInBothFaces) {
    const Json first = cli("train t.data --json").json();
    EXPECT_GT(first.at("validation").at("accuracy"), 0.9);
    EXPECT_EQ(cli("train t.data --json", {"POCL_MAX_PTHREAD_COUNT=1"}).json().at("weights_sha256"),
              first.at("weights_sha256"));
    const Json third = cli("train t.data --json --seed 2").json();
    EXPECT_NE(third.at("weights_sha256"), first.at("weights_sha256"));
    EXPECT_EQ(third.at("run"), 3);

    const Outcome window = studio("t.data --train");
    EXPECT_EQ(window.status, 0);
    EXPECT_THAT(window.out, HasSubstr(first.at("weights_sha256").get<std::string>()));
    EXPECT_THAT(contentOf(scratch / "s.png"), ::testing::StartsWith("\x89PNG"));
}

TEST_F(Programs, FollowTheirOptionsOverADesign) {
    scratch.write(
        "d.json",
        R"({"data": {"file": "t.data"}, "layers": [{"units": 4, "activation": "sine"}], "training": {"epochs": 99, "batch": 50}})");
    const Outcome outcome = cli("train d.json --layers 3,2 --epochs 2 --test t.data --json");
    EXPECT_THAT(outcome.err, HasSubstr("hidden layers 3,2"));
    EXPECT_EQ(outcome.json().at("steps"), 8);
    EXPECT_TRUE(outcome.json().at("test").contains("accuracy"));
    EXPECT_THAT(contentOf(scratch / "d.epochscope"), HasSubstr(R"({"units":2,"activation":"sine"})"));
}

TEST_F(Programs, TrainSaveAndPredictWithImageLayers) {
    const QString images = qString(writeTinyImages(scratch).filename());
    const QString train =
        "train " + images + " -o i.epochscope --json --epochs 80 --rate 0.01 --shift 1 --layers ";
    EXPECT_GT(cli(train + "conv8x3,norm,pool,res8,dropout0.1,globalpool").json().at("train").at("accuracy"),
              0.95);
    const Table answers = parseTable(cli("predict i.epochscope " + images).out, ignoreProgress);
    EXPECT_EQ(answers.rows(), 60U);
    EXPECT_EQ(studio("i.epochscope").status, 0);

    expectFailure(cli(train + "pool,pool,pool"), 2, "Layer 3: Its window of 2 × 2 is larger");
    expectFailure(cli("train t.data --layers conv4x3"), 2, "needs an image");
    expectFailure(cli("train t.data --layers 4,norm --batch 1"), 2, "needs a batch of 2");
}

TEST_F(Programs, PredictLabelsWithTheProjectAlone) {
    ASSERT_EQ(cli("train t.data").status, 0);
    remove(scratch / "t.data");
    scratch.write("new.csv", "B,A\n1,1\n-1,-1\n");
    const Table answers = parseTable(cli("predict t.epochscope new.csv").out, ignoreProgress);
    EXPECT_EQ(answers.listNames(), R"x("kind", "p(high)", "p(low)")x");
    ASSERT_EQ(answers.rows(), 2U);
    EXPECT_EQ(answers.columns[0].text(0), "high");
    EXPECT_EQ(answers.columns[0].text(1), "low");
    EXPECT_GT(answers.columns[1].number(0).value(), 0.9);
    EXPECT_NEAR(answers.columns[1].number(1).value() + answers.columns[2].number(1).value(), 1, 1e-6);
}

TEST_F(Programs, InspectAndPredictAMessyTable) {
    std::string csv = "Id;town;size;sold\n";
    for (int row = 0; row < 90; ++row) {
        csv += fmt::format("{};{};{};{}\n", row + 1, row % 3 == 0 ? "Ulm" : "Bern",
                           row % 10 == 0 ? "" : fmt::format("{},5", row), row % 3 == 0 ? "=yes" : "no");
    }
    scratch.write("m.csv", csv);
    const Json columns = cli("inspect m.csv --json --category size").json().at("columns");
    EXPECT_EQ(columns[0].at("role"), "ignored");
    EXPECT_EQ(columns[2].at("type"), "category");
    EXPECT_EQ(columns[2].at("missing"), 9);
    EXPECT_THAT(cli("inspect m.csv").out, HasSubstr("gives the target away"));

    ASSERT_EQ(cli("train m.csv").status, 0);
    scratch.write("new.csv", "SIZE,extra,Town\n,1,ulm\n9000,2,Graz\n");
    const Outcome outcome = cli("predict m.epochscope new.csv");
    EXPECT_THAT(outcome.out, ::testing::StartsWith("sold,p(=yes),p(no)\n'=yes,"));
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("\"Graz\", a category that"),
                                              HasSubstr("\"9000\", which is far outside")));
}

TEST_F(Programs, PredictNumbersInTheUsersUnits) {
    std::string csv;
    for (int x = 0; x < 200; ++x) {
        csv += fmt::format("{},{}\n", x, 1e9 + 0.5 * x);
    }
    scratch.write("line.txt", csv);
    EXPECT_GT(cli("train line.txt --json").json().at("validation").at("r2"), 0.99);
    scratch.write("new.txt", "60\n");
    EXPECT_NEAR(
        parseTable(cli("predict line.epochscope new.txt").out, ignoreProgress).columns[0].number(0).value(),
        1e9 + 30, 1);
}

TEST_F(Programs, TimeWorkloads) {
    const Json result = cli("bench --workloads spiral --precision fp32 --json").json();
    EXPECT_EQ(result.at("workload"), "spiral");
    EXPECT_EQ(result.at("precision"), "fp32");
    EXPECT_GT(result.at("step_us").get<double>(), 0);
}

TEST_F(Programs, RefuseBadInputWithItsCause) {
    scratch.write("empty.csv", "");
    scratch.write("junk.epochscope", "junk");
    scratch.write("deep.json", std::string(100'000, '['));
    scratch.write("train-images", idxBytes(0x08, {60000, 28, 28}, "abc"));
    for (const auto& [line, words] : std::map<QString, std::string>{
             {"", "Usage"},
             {"train t.data --nonsense", "nonsense"},
             {"train missing.csv", "missing.csv: There is no such file"},
             {"train empty.csv", "empty.csv: The file is empty"},
             {"train deep.json", "deep.json: The JSON is nested"},
             {"train train-images", "train-images: The IDX header promises"},
             {"train t.data --layers 8,0", "Layer 2 has no neurons"},
             {"train t.data --layers 900000,900000", "of memory"},
             {"train t.data --target c", "t.data: There is no column \"c\""},
             {"train t.data --rate nan", "rate must be"},
             {"train t.data --device abacus", "No device matches"},
             {"train t.data -o junk.epochscope", "junk.epochscope: This is not"},
             {"train t.data -o nowhere/p.epochscope", "cannot be written"},
             {"predict junk.epochscope t.data", "junk.epochscope: This is not"},
             {"bench --workloads none", "Choose from: spiral"},
         }) {
        expectFailure(cli(line), 2, words);
    }
    EXPECT_FALSE(exists(scratch / "t.epochscope"));
    EXPECT_EQ(contentOf(scratch / "junk.epochscope"), "junk");
    expectFailure(studio("junk.epochscope"), 2, "junk.epochscope: This is not");
}

TEST_F(Programs, FailWhenTheLossTurnsNan) {
    scratch.write("curve.json",
                  R"({"data": {"source": "curve"}, "training": {"optimizer": "sgd", "rate": 1000}})");
    expectFailure(cli("train curve.json"), 1, "Lower the rate");
    expectFailure(studio("curve.json --train"), 1, "Lower the rate");
    EXPECT_THAT([&] { openRun(scratch / "curve.epochscope"); }, isRefused("diverged"));
}

TEST_F(Programs, ExplainAMissingDriver) {
    expectFailure(cli("train t.data", withoutDriver()), 1, "pocl-opencl-icd");
    expectFailure(studio("t.data", withoutDriver()), 0, "No OpenCL driver is installed");
    EXPECT_TRUE(exists(scratch / "s.png"));
}

TEST_F(Programs, CopeWithWhatPoclCanPretend) {
    if (cli("devices --json").json().at(0).at("platform") != "Portable Computing Language") {
        GTEST_SKIP() << "The first device is not PoCL's.";
    }
    expectFailure(cli("train t.data --device cpu", {"POCL_DEVICES=none"}), 1, "lists no device");
    expectFailure(cli("train t.data --device cpu --layers 6000,6000", {"POCL_MEMORY_LIMIT=1"}), 2,
                  "at most 256 MB");
    EXPECT_EQ(cli("train t.data --device cpu --epochs 1", {"POCL_MAX_WORK_GROUP_SIZE=1"}).status, 0);
}

} // namespace
} // namespace epochscope::test
