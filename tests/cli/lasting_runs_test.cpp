#include "support/programs.h"
#include "support/scratch.h"
#include "training/stopwatch.h"
#include "workflow/opening.h"

#include <QThread>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <random>

namespace epochscope::test {
namespace {

using ::testing::HasSubstr;

class LastingRuns : public ::testing::Test {
protected:
    /// A noisy run of about a second, whose best weights are not its last.
    [[nodiscard]] static QStringList training(const QString& project, int epochs = 2000) {
        return {"train",    "t.csv",
                "-o",       project,
                "--layers", "24,dropout0.1,24",
                "--batch",  "8",
                "--epochs", QString::number(epochs),
                "--rate",   "0.01",
                "--json"};
    }
    [[nodiscard]] Outcome cli(const QStringList& arguments, const QStringList& environment = {}) const {
        return runProgram("epochscope-cli", arguments, folder, environment);
    }
    [[nodiscard]] std::string hashOf(const QStringList& arguments) const {
        const Outcome outcome = cli(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.json().at("weights_sha256");
    }
    [[nodiscard]] std::string resumedHash(const QString& project = "p") const {
        return hashOf({"resume", project, "--json"});
    }
    [[nodiscard]] bool isKept(const std::string& project = "p") const {
        try {
            return countRuns(scratch / project) > 0;
        } catch (const InputError&) {
            return false;
        }
    }
    void interruptAtOnce(const QStringList& arguments) const {
        Program program("epochscope-cli", arguments, folder);
        ASSERT_TRUE(program.says("[##"));
        program.signal(SIGINT);
        const Outcome outcome = program.finish();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err,
                    HasSubstr("Interrupted after step " +
                              std::to_string(readRun(scratch / "p", 1).facts.step) + ", and saved"));
    }

    static std::string noisyCsv() {
        std::mt19937 random(1);
        std::string csv = "a,b,kind\n";
        for (int row = 0; row < 400; ++row) {
            const auto a = random() % 1000;
            csv += std::to_string(a) + ',' + std::to_string(random() % 1000) +
                   (a + random() % 600 > 800 ? ",high\n" : ",low\n");
        }
        return csv;
    }

    Scratch scratch;
    Path folder = scratch.write("t.csv", noisyCsv()).parent_path();
};

TEST_F(LastingRuns, AnInterruptLosesNothingAndAFinishedRunTrainsLonger) {
    const std::string alone = hashOf(training("alone"));
    EXPECT_TRUE(readRun(scratch / "alone", 1).state.bookmark.wentBack);
    interruptAtOnce(training("p"));
    EXPECT_EQ(resumedHash(), alone);
    EXPECT_EQ(resumedHash(), alone);
    const auto lossesOf = [&](const char* project) {
        std::vector<double> losses;
        std::ranges::transform(readRun(scratch / project, 1).state.history.points, std::back_inserter(losses),
                               [](const HistoryPoint& point) { return point.training.loss; });
        return losses;
    };
    EXPECT_EQ(lossesOf("p"), lossesOf("alone"));

    const std::uint64_t steps = readRun(scratch / "p", 1).facts.step;
    EXPECT_EQ(cli({"resume", "p", "--epochs", "2200", "--json"}).json()["steps"], steps / 10 * 11);
    EXPECT_EQ(readRun(scratch / "p", 2).facts.parent, (Moment{1, steps}));
    EXPECT_EQ(hashOf({"resume", "p", "--run", "1", "--json"}), alone);
    EXPECT_EQ(cli({"resume", "p", "--epochs", "5"}).status, 2);
    EXPECT_EQ(countRuns(scratch / "p"), 2);
}

/// Every other kill follows an interrupt within moments, and so tends to fall into the save that it starts.
TEST_F(LastingRuns, TwoHundredKillsAtRandomMomentsChangeNothing) {
    const QStringList arguments = training("p", 600);
    const std::string alone = hashOf(training("alone", 600));
    std::mt19937 random(2);
    int finishes = 0;
    std::uint64_t reached = 0;
    for (int kills = 0; kills < 200;) {
        Program program("epochscope-cli", isKept() ? QStringList{"resume", "p", "--json"} : arguments,
                        folder);
        program.says("Device:");
        QThread::usleep(random() % 40'000);
        if (kills % 2 == 1) {
            program.signal(SIGINT);
            QThread::usleep(random() % 12'000);
        }
        program.signal(SIGKILL);
        const Outcome outcome = program.finish();
        ASSERT_TRUE(outcome.status <= 0 || outcome.err.find("Interrupted") != std::string::npos)
            << outcome.err;
        kills += outcome.status == -1 ? 1 : 0;
        if (!isKept()) {
            continue;
        }
        const SavedRun run = openRun(scratch / "p", 1);
        ASSERT_GE(run.facts.step, std::exchange(reached, run.facts.step));
        ASSERT_EQ(countRuns(scratch / "p"), 1);
        if (run.facts.status == RunStatus::Finished) {
            ASSERT_EQ(resumedHash(), alone);
            remove(scratch / "p");
            reached = 0;
            ++finishes;
        }
    }
    EXPECT_EQ(isKept() ? resumedHash() : hashOf(arguments), alone) << "after " << finishes << " finishes";
}

TEST_F(LastingRuns, ARunIsSavedEveryFewSecondsWithoutBeingAsked) {
    Program program("epochscope-cli", training("p", 10'000'000), folder);
    while (!isKept() || readRun(scratch / "p", 1).facts.step == 0) {
        QThread::msleep(50);
    }
    program.signal(SIGKILL);
    program.finish();
    EXPECT_EQ(openRun(scratch / "p").facts.status, RunStatus::Unfinished);
    EXPECT_THAT(cli({"predict", "p", "t.csv"}).err, HasSubstr("Using run 1 of p, which stopped unfinished"));
}

TEST_F(LastingRuns, ARunThatLearntNothingNeverPredicts) {
    Program program("epochscope-cli", training("q", 10'000'000), folder);
    while (!isKept("q")) {
        QThread::msleep(5);
    }
    program.signal(SIGKILL);
    program.finish();
    EXPECT_THAT(cli({"predict", "q", "t.csv"}).err, HasSubstr("No run has learnt anything"));
}

TEST_F(LastingRuns, AFullDiskKeepsWhatWasSaved) {
    const std::string alone = hashOf(training("alone"));
    interruptAtOnce(training("p"));
    const SavedRun before = readRun(scratch / "p", 1);
    const auto room = static_cast<rlim_t>(file_size(scratch / "p"));
    const Outcome full = Program("epochscope-cli", {"resume", "p"}, folder, {}, [room] {
                             const rlimit limit{room, room};
                             std::signal(SIGXFSZ, SIG_IGN);
                             setrlimit(RLIMIT_FSIZE, &limit);
                         }).finish();
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, ::testing::AllOf(HasSubstr("Check that the disk has room"),
                                           HasSubstr("resume \"p\" --run 1")));
    EXPECT_TRUE(readRun(scratch / "p", 1) == before);
    EXPECT_EQ(resumedHash(), alone);
}

TEST_F(LastingRuns, AReadOnlyFolderIsRefusedBeforeTraining) {
    interruptAtOnce(training("p"));
    using std::filesystem::perms;
    permissions(folder, perms::all & ~(perms::owner_write | perms::group_write | perms::others_write));
    // Root may write anywhere, so the program then runs as nobody.
    const Outcome refused = Program("epochscope-cli", {"resume", "p"}, folder, {}, [] {
                                if (getuid() == 0 && setuid(65534) != 0) {
                                    _exit(99);
                                }
                            }).finish();
    permissions(folder, perms::owner_all);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("p: The project cannot be written"));
    EXPECT_EQ(readRun(scratch / "p", 1).facts.status, RunStatus::Unfinished);
}

TEST_F(LastingRuns, TwoProgramsShareOneProject) {
    Program one("epochscope-cli", training("p", 500), folder);
    Program other("epochscope-cli", training("p", 500) << "--seed" << "2", folder);
    const Json first = one.finish().json();
    const Json second = other.finish().json();
    EXPECT_EQ(first["run"].get<int>() + second["run"].get<int>(), 3);
    for (const Json& summary : {first, second}) {
        EXPECT_EQ(hashOf({"resume", "p", "--json", "--run", summary["run"].dump().c_str()}),
                  summary["weights_sha256"].get<std::string>());
    }
}

TEST_F(LastingRuns, ALostDeviceKeepsTheRun) {
    const std::string alone = hashOf(training("alone"));
    const Outcome lost =
        cli(training("p"), {"LD_PRELOAD=" + builtFile("libfailing_driver.so"), "LAUNCHES_BEFORE_FAILURE=3000",
                            "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:use_sigaltstack=0"});
    EXPECT_EQ(lost.status, 1);
    EXPECT_THAT(lost.err, HasSubstr("The run is kept as it was last saved"));
    EXPECT_EQ(resumedHash(), alone);
}

TEST_F(LastingRuns, ChangedDataIsNoticedEvenIfItsFiguresStayTheSame) {
    interruptAtOnce(training("p"));
    std::string csv = noisyCsv();
    csv.replace(csv.rfind("high"), 4, "low");
    scratch.write("t.csv", csv);
    const Outcome refused = cli({"resume", "p"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("p: Its data has changed"));
    EXPECT_EQ(cli({"predict", "p", "t.csv"}).status, 0);
}

TEST_F(LastingRuns, AForkGoesOnAsItsParentDidUntilSomethingChanges) {
    const std::string parent = hashOf(training("p", 200) << "--keep" << "last");
    EXPECT_EQ(hashOf({"resume", "p", "--from-epoch", "80", "--json"}), parent);
    EXPECT_NE(hashOf({"resume", "p", "--run", "1", "--from-epoch", "80", "--rate", "0.001", "--json"}),
              parent);
    EXPECT_EQ(hashOf({"resume", "p", "--run", "1", "--json"}), parent);
    EXPECT_EQ(readRun(scratch / "p", 3).facts.parent.value().run, 1);

    ASSERT_EQ(cli({"resume", "p", "--run", "1", "--layers", "32,dropout0.1,24,24", "--epochs", "1"}).status,
              0);
    EXPECT_NEAR(readRun(scratch / "p", 4).state.history.points.front().validation->loss,
                readRun(scratch / "p", 1).state.history.points.back().validation->loss, 1e-5);
    EXPECT_THAT(cli({"resume", "p", "--layers", "8"}).err, HasSubstr("only if layers get wider"));
}

TEST_F(LastingRuns, ASweepGoesOnAfterAnInterruptAndItsWinnerPredicts) {
    const auto sweeping = [](const char* project) {
        return QStringList{"sweep",
                           "t.csv",
                           "-o",
                           project,
                           "--layers",
                           "24",
                           "--optimizer",
                           "sgd",
                           "--loss",
                           "mse",
                           "--output-activation",
                           "linear",
                           "--batch",
                           "8",
                           "--epochs",
                           "1500",
                           "--seeds",
                           "3",
                           "--vary",
                           "rate=0,0.01,1000",
                           "--json"};
    };
    const Json alone = cli(sweeping("alone")).json();
    EXPECT_EQ(alone["choices"][0]["settings"]["rate"], "0.01");
    EXPECT_EQ(alone["choices"][2]["runs"][0]["status"], "diverged");
    Program program("epochscope-cli", sweeping("p"), folder);
    ASSERT_TRUE(program.says("% after"));
    program.signal(SIGINT);
    EXPECT_THAT(program.finish().err, HasSubstr("The sweep is kept"));
    const Json resumed = cli({"resume", "p", "--json"}).json();
    EXPECT_EQ(resumed["choices"], alone["choices"]);
    EXPECT_EQ(resumed["weights_sha256"], alone["weights_sha256"]);
    EXPECT_THAT(cli({"predict", "p", "t.csv"}).err,
                HasSubstr("Using run " + alone["run"].dump() + " of p, its sweep's winner"));
    EXPECT_THAT(cli({"predict", "p", "t.csv", "--run", "9"}).err, HasSubstr("Run 9 diverged"));
}

TEST_F(LastingRuns, TheReportStandsAloneAndKeepsTextAsText) {
    std::string csv = noisyCsv();
    scratch.write("t.csv", csv.replace(0, 1, "<script>a</script>") +
                               "1,2,<img src=x>\n3,4,<img src=x>\n5,6,<img src=x>\n7,8,low\n");
    ASSERT_EQ(cli(training("p", 20) << "--test" << "t.csv").status, 0);
    ASSERT_EQ(cli({"report", "p", "-o", "r.html"}).status, 0);
    const std::string page = contentOf(scratch / "r.html");
    for (const char* words :
         {"on the test samples", "a linear model", "the commonest class", "Confusion matrix", "ROC",
          "Calibration", "Which inputs matter", "&lt;img src=x&gt;"}) {
        EXPECT_THAT(page, HasSubstr(words));
    }
    for (const char* words : {"<script", "<img src=x", "http:", "https:"}) {
        EXPECT_THAT(page, ::testing::Not(HasSubstr(words)));
    }
    EXPECT_THAT(cli({"report", "p", "-o", "p"}).err, HasSubstr("must not be written over"));
    EXPECT_THAT(cli({"report", "p", "-o", "t.csv"}).err, HasSubstr("must not be written over"));
}

} // namespace
} // namespace epochscope::test
