#include "lab/advice.h"
#include "support/programs.h"
#include "support/scratch.h"
#include "support/test_device.h"
#include "workflow/lab_work.h"

#include <QImage>

#include <numbers>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

constexpr lab::LayerSize oddLayer{.samples = 37, .inputs = 75, .neurons = 43, .group = 16};

lab::Bench oneDevice() {
    return {{device()}, userProgramCache()};
}

lab::Entrant smallEntrant() {
    const Opened opened = openDesign(
        parseJson(R"({"data": {"source": "moons", "samples": 200}, "layers": [8], "activation": "tanh",
            "training": {"batch": 20, "epochs": 40, "rate": 0.02, "precision": "fp32"}})"),
        ignoreProgress);
    return entrantFor(&opened);
}

std::string replacedIn(std::string source, const std::string& from, const std::string& to) {
    return source.replace(source.find(from), from.size(), to);
}

TEST(Lab, EveryKernelIsRightOnALayerThatFitsNoGroup) {
    for (const unsigned group : {1U, 16U, 50U}) {
        lab::LayerSize size = oddLayer;
        size.group = group;
        const lab::Report report = compareKernels(oneDevice(), size);
        EXPECT_THAT(report.failures, ::testing::IsEmpty());
        ASSERT_GE(report.rows.size(), 6U);
        for (const Json& row : report.rows) {
            EXPECT_GT(row["us"].get<double>(), 0) << row;
        }
    }
}

TEST(Lab, AKernelThatIsWrongOrWritesNothingIsNotTimed) {
    const std::string source = sourceOf(lab::Way::Simple, device());
    for (const std::string& wrong :
         {replacedIn(source, "biases[neuron]", "0"), replacedIn(source, "neuron < NEURONS", "neuron < 0")}) {
        EXPECT_THAT([&] { timeKernel(device(), lab::Way::Simple, wrong, oddLayer, {}); },
                    ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("wrong answers")));
    }
}

TEST(Lab, ADeviceThatFailsIsReportedAndTheRestGoOn) {
    Device broken = device();
    broken.name = "broken";
    broken.id = nullptr;
    const lab::Report report = lab::measureCards({{broken, device()}, userProgramCache()});
    EXPECT_THAT(report.failures, ::testing::ElementsAre(HasSubstr("broken")));
    ASSERT_EQ(report.rows.size(), 2U);
    EXPECT_EQ(report.rows[0]["self_test"], "failed");
    EXPECT_EQ(report.rows[1]["self_test"], "passed");
    for (const char* key : {"gflops", "bandwidth_gb_s", "upload_gb_s", "download_gb_s", "launch_us"}) {
        EXPECT_GT(report.rows[1][key].get<double>(), 0) << key;
    }
}

TEST(Lab, EveryLaneOfARaceLearnsAlike) {
    const lab::Report report = lab::race({{device(), device()}, userProgramCache()}, smallEntrant(), 600);
    const auto& lanes = report.plots.at(0).series;
    ASSERT_EQ(lanes.size(), 3U);
    EXPECT_NE(lanes[0].name, lanes[1].name);
    const double last = lanes[0].points.back()[1];
    EXPECT_LT(last, lanes[0].points.front()[1] / 2);
    EXPECT_NEAR(lanes[1].points.back()[1], last, 1e-4);
    EXPECT_NEAR(lanes[2].points.back()[1], last, 0.02);
}

TEST(Lab, ThePlainLoopWeighsClassesAsTheDevicesDo) {
    const Scratch scratch;
    std::string table = "a,kind\n";
    for (int row = 0; row < 200; ++row) {
        table += std::to_string(row / 10 % 7) + (row % 10 == 0 ? ",rare\n" : ",usual\n");
    }
    Json design = parseJson(R"({"layers": [], "training": {"batch": 20, "epochs": 40, "rate": 0.02,
        "class-weights": "balanced", "keep": "last", "precision": "fp32"}})");
    design["data"]["file"] = pathText(scratch.write("t.csv", table));
    const Opened opened = openDesign(design, ignoreProgress);
    const auto lanes = lab::race(oneDevice(), entrantFor(&opened), 600).plots.at(0).series;
    ASSERT_EQ(lanes.size(), 2U);
    // The input says nothing, so both answer a half. Unweighted, the loss would be 0.33.
    for (const Series& lane : lanes) {
        EXPECT_NEAR(lane.points.back()[1], std::numbers::ln2, 0.05) << lane.name;
    }
}

TEST(Lab, TheStagesOfAProfileAddUpToTheStep) {
    double shares = 0;
    const lab::Report report = profile(oneDevice(), smallEntrant());
    for (const Json& row : report.rows) {
        shares += row.at("share_of_step").get<double>();
    }
    EXPECT_NEAR(shares, 1, 1e-9);
}

TEST(Lab, AWatcherCancels) {
    class Stop : public std::exception {};
    lab::Bench bench = oneDevice();
    bench.watcher = [](const lab::Report&, double) { throw Stop(); };
    EXPECT_THROW(measureScaling(bench, lab::Sweep::Width, 8192), Stop);
    EXPECT_THROW(measureCards(bench), Stop);
}

TEST(Lab, OnlyADeviceTwiceAsFastIsRecommended) {
    EXPECT_FALSE(lab::muchFaster({10, 5.1, 0}, 0));
    EXPECT_FALSE(lab::muchFaster({0, 1}, 0));
    const lab::FasterDevice faster = lab::muchFaster({4, 10, 2, 5}, 1).value();
    EXPECT_EQ(faster.device, 2U);
    EXPECT_EQ(faster.factor, 5);
}

TEST(Lab, TheCommandLineSavesNumbersAndAPicture) {
    const Scratch scratch;
    const Outcome outcome = runProgram(
        "epochscope-cli", QString("lab scaling --largest 8 --json --csv s.csv --png s.png").split(' '),
        scratch / "");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Json row = outcome.json().at(0);
    EXPECT_EQ(row["width"], 4);
    EXPECT_NEAR(row["over_plain_loop"].get<double>() * row["step_us"].get<double>(),
                row["plain_loop_us"].get<double>(), 1e-3 * row["plain_loop_us"].get<double>());
    EXPECT_THAT(contentOf(scratch / "s.csv"), ::testing::StartsWith("device,width,step_us,plain_loop_us"));
    EXPECT_GT(QImage(QString::fromStdString((scratch / "s.png").string())).width(), 600);
}

TEST(Lab, AUsersKernelThatCrashesOrNeverEndsIsSurvived) {
    if (device().type != DeviceType::Cpu) {
        GTEST_SKIP() << "A GPU may need a reset after such a kernel.";
    }
    const Scratch scratch;
    const auto complaint = [&](const std::string& mistake, const char* seconds) {
        scratch.write("k.cl",
                      replacedIn(sourceOf(lab::Way::Simple, device()), "float sum", mistake + " float sum"));
        const Outcome outcome = runProgram(
            "epochscope-cli", {"lab", "kernels", "--source", "k.cl", "--time-limit", seconds}, scratch / "");
        EXPECT_GT(outcome.status, 0);
        return outcome.err;
    };
    EXPECT_THAT(complaint("outputs[1L << 50] = 1;", "120"), HasSubstr("crashed"));
    EXPECT_THAT(complaint("for (;;) { *(volatile global float*)outputs += 1; }", "3"),
                HasSubstr("stopped after 3"));
}

} // namespace
} // namespace epochscope::test
