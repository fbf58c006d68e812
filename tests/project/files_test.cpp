#include "project/project_file.h"
#include "project/sqlite.h"
#include "support/scratch.h"

namespace epochscope::test {
namespace {

Design unusualDesign(const Path& data) {
    Design design{"<b>'); DROP TABLE runs; --",
                  "é\n\"",
                  {},
                  {{3, Activation::Gelu}, {5, Activation::Sine}},
                  Activation::Tanh,
                  {.rate = 1e-7, .loss = Loss::Huber},
                  20,
                  {{{0.1, -2}}},
                  {},
                  {}};
    design.data.file = data;
    design.data.targets = {"y", "2"};
    design.data.validation = 0.3;
    return design;
}

Design reread(const Path& file) {
    Design design;
    applyJson(readDesignFile(file), design);
    return design;
}

SavedRun someRun(const Path& data, float weight) {
    return {unusualDesign(data),
            {{}, true, 2, {{"x", 0, 0.1, 3}}, {{"y", 1}}, {"a", "b"}},
            "device",
            {{{{0, 0, {1, 0.5}, Reading{2, 0.25}}, {7, 0.1, {0.5, 1}, {}}}, {{3, 0.05, "rate", "0.1"}}},
             {7, {weight, -0.0F, 1e-30F}, {1, 2, 3}, {4, 5, 6}},
             {},
             {0.1, {0.3, 2, 3}, Best{5, {2, 0.25}}},
             {5, {7, 8, 9}, {1, 1, 1}, {2, 2, 2}}},
            {.status = RunStatus::Unfinished, .step = 7, .stepsInEpoch = 3, .dataChecksum = 4'000'000'000}};
}

SavedRun asKept(SavedRun run, std::int64_t number) {
    run.number = number;
    run.facts.revision = 1;
    return run;
}

TEST(Designs, ComeBackAsSavedAndMoveWithTheirData) {
    const Scratch scratch;
    const Design design = unusualDesign(scratch.write("old/data/t.csv", "x"));
    saveDesign(design, scratch / "old/d.json");
    EXPECT_TRUE(reread(scratch / "old/d.json") == design);
    rename(scratch / "old", scratch / "new");
    EXPECT_EQ(reread(scratch / "new/d.json").data.file, scratch / "new/data/t.csv");
}

TEST(Designs, ThatAreBrokenSayHow) {
    const Scratch scratch;
    const auto reading = [&](const std::string& text) {
        return [&scratch, text] { reread(scratch.write("d.json", text)); };
    };
    EXPECT_THAT(reading(std::string(500'000, '[')), isRefused("d.json: The JSON is nested"));
    EXPECT_THAT(reading(R"({"layers": [8, )"), isRefused("line 1, column"));
    EXPECT_THAT(reading("[]"), isRefused("must be an object"));
    EXPECT_THAT(reading(R"({"layers": [8, 0]})"), isRefused("units must be a whole number from 1"));
    EXPECT_THAT(reading(R"({"layers": [[8]]})"), isRefused("units must be a number"));
    EXPECT_THAT(reading(R"({"data": {"file": 3}})"), isRefused("file must be text"));
    EXPECT_THAT(reading(R"({"epochscope-design": 2, "new": 1})"), isRefused("format version 2"));
}

TEST(Projects, AddRunsAndGiveThemBackWhole) {
    const Scratch scratch;
    const Path project = scratch / "p.epochscope";
    EXPECT_EQ(addRun(project, someRun(scratch / "t.csv", 1)), 1);
    SavedRun large = someRun(scratch / "t.csv", 2);
    large.state.model.weights.resize(5'000'000, 3);
    EXPECT_EQ(addRun(project, large), 2);
    EXPECT_TRUE(readRun(project, 2) == asKept(large, 2));
    EXPECT_TRUE(readRun(project, 1) == asKept(someRun(scratch / "t.csv", 1), 1));
    EXPECT_THAT([&] { readRun(project, 3); }, isRefused("no run 3"));
}

TEST(Projects, ThinCheckpointsButNeverTheBestTheLastOrAForkedOne) {
    const Scratch scratch;
    const Path project = scratch / "p.epochscope";
    SavedRun run = someRun(scratch / "t.csv", 1);
    addRun(project, run);
    SavedRun fork = run;
    fork.facts.parent = Moment{1, 7};
    addRun(project, fork);

    run = asKept(run, 1);
    for (ModelState state = run.state.model; ++state.step < 500;) {
        run.earlier.push_back(state);
    }
    run.state.model.step = 500;
    ASSERT_EQ(addRun(project, run), 1);
    const auto steps = checkpointsOf(project, 1).first;
    EXPECT_EQ(steps.size(), 64U);
    EXPECT_THAT(steps, ::testing::IsSupersetOf({5U, 7U, 500U}));
    EXPECT_EQ(checkpointsToKeep(1'000'000), 2U);
}

TEST(Projects, ThatAKillLeftBlankTakeARun) {
    const Scratch scratch;
    sqlite::Database(scratch / "p", true).execute("PRAGMA auto_vacuum = FULL");
    EXPECT_EQ(countRuns(scratch / "p"), 0);
    EXPECT_EQ(addRun(scratch / "p", someRun(scratch / "t.csv", 1)), 1);
}

TEST(Projects, KeepBothWhenTwoProgramsGoOnWithOneRun) {
    const Scratch scratch;
    const Path project = scratch / "p.epochscope";
    addRun(project, someRun(scratch / "t.csv", 1));
    EXPECT_EQ(addRun(project, asKept(someRun(scratch / "t.csv", 2), 1)), 1);
    EXPECT_EQ(addRun(project, asKept(someRun(scratch / "t.csv", 3), 1)), 2);
    EXPECT_EQ(readRun(project, 1).state.model.weights[0], 2);
    EXPECT_EQ(readRun(project, 2).state.model.weights[0], 3);
}

TEST(Projects, ThatAreJunkForeignOrNewerAreRefusedAndLeftUntouched) {
    const Scratch scratch;
    const SavedRun run = someRun(scratch / "t.csv", 1);
    addRun(scratch / "newer", run);
    scratch.write("cut", contentOf(scratch / "newer").substr(0, 5000));
    sqlite::Database(scratch / "newer", false).execute("PRAGMA user_version = 2");
    sqlite::Database(scratch / "foreign", true).execute("CREATE TABLE runs (x)");
    scratch.write("junk", "Dear diary, this is no database.");
    for (const auto& [name, words] :
         std::map<std::string, std::string>{{"newer", "format version 2"},
                                            {"foreign", "not an EpochScope project"},
                                            {"junk", "not an EpochScope project"},
                                            {"cut", "damaged"}}) {
        const Path file = scratch / name;
        const std::string before = contentOf(file);
        EXPECT_THAT([&] { readRun(file, 1); }, isRefused(words));
        EXPECT_THAT([&] { addRun(file, run); }, isRefused(pathText(file)));
        EXPECT_EQ(contentOf(file), before);
    }
}

} // namespace
} // namespace epochscope::test
