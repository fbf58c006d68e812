#include "support/programs.h"
#include "support/sessions.h"
#include "workflow/goals.h"
#include "workflow/lesson_making.h"

namespace epochscope::test {
namespace {

constexpr const char* gradedLesson =
    R"({"title": "T", "data": {"source": "xor", "samples": 100, "noise": 0}, "layers": [1], "activation": "tanh",
    "training": {"rate": 0.03, "epochs": 150}, "lesson": {"open": ["layers"], "steps": [
        {"text": "Read."},
        {"title": "=Train, then", "goal": {"at-least": {"epochs": 150}}},
        {"goal": {"at-least": {"training-accuracy": 0.95}, "at-most": {"neurons": 8}}}]}})";

TEST(Grading, CheckScoresEachProjectFromItsWeightsAndKeepsTheLocks) {
    const Scratch scratch;
    scratch.write("l.json", gradedLesson);
    scratch.write("broken.epochscope", "not a project");
    const auto run = [&](const QString& line) {
        return runProgram("epochscope-cli", line.split(' '), scratch / "");
    };
    for (const char* options :
         {"start.epochscope", "good.epochscope --layers 40", "good.epochscope --layers 8",
          "cheat.epochscope --layers 8 --features x,y,xy"}) {
        ASSERT_EQ(run(QString("train l.json -o ") + options).status, 0);
    }
    const Outcome graded = run("check l.json start.epochscope good.epochscope cheat.epochscope");
    EXPECT_EQ(graded.status, 0);
    EXPECT_EQ(
        graded.out,
        "project,met,goals,\"step 2: =Train, then\",step 3,remarks\n"
        "start.epochscope,1,2,1,0,\n"
        "good.epochscope,2,2,1,1,\n"
        "cheat.epochscope,0,2,0,0,Run 1 does not count: it differs from the lesson in Input features.\n");
    const Outcome partly = run("check l.json broken.epochscope good.epochscope");
    EXPECT_EQ(partly.status, 2);
    EXPECT_THAT(partly.out, ::testing::HasSubstr("good.epochscope,2,2"));
    EXPECT_THAT(partly.err, ::testing::HasSubstr("broken.epochscope"));
}

TEST(Grading, ChangesInMidRunCountAgainstTheLocks) {
    const Scratch scratch;
    const Opened lesson = openDesign(parseJson(gradedLesson), ignoreProgress);
    Session typed(backend(), lesson);
    typed.run().setWeights({{0, 1.0F}});
    Session retuned(backend(), lesson);
    TrainingSettings settings = lesson.design.training;
    for (const double rate : {0.5, settings.rate}) {
        advanceBy(retuned.run(), 1);
        settings.rate = rate;
        retuned.retune(settings);
    }
    for (Session* session : {&typed, &retuned}) {
        advanceBy(session->run(), UINT32_MAX);
        session->save(scratch / "p.epochscope");
    }
    const Grade grade = gradeProject(backend(), lesson.design, scratch / "p.epochscope");
    EXPECT_THAT(grade.met, ::testing::ElementsAre(false, false));
    EXPECT_THAT(grade.remarks, ::testing::ElementsAre(::testing::HasSubstr("Weights by hand"),
                                                      ::testing::HasSubstr("Rate")));
}

TEST(Grading, AHopfieldNetworkIsRecalledAgain) {
    const Scratch scratch;
    const Design lesson =
        openFile(sourceFile("resources/lessons/12-hopfield-memory.json"), ignoreProgress).design;
    Design proof = solved(lesson, lesson.lesson->steps[1].goal.value());
    addHopfieldDesign(scratch / "p.epochscope", proof);
    proof.hopfield->isUntried = true;
    addHopfieldDesign(scratch / "untried.epochscope", proof);
    EXPECT_THAT(gradeProject(backend(), lesson, scratch / "untried.epochscope").met, ::testing::Each(false));
    EXPECT_THAT(gradeProject(backend(), lesson, scratch / "p.epochscope").met,
                ::testing::ElementsAre(false, true, false, false));
    EXPECT_NE(openFile(scratch / "p.epochscope", ignoreProgress).design.hopfield, lesson.hopfield);
}

TEST(Grading, ReadsNoFileThatAProjectNames) {
    const Scratch scratch;
    const Design lesson =
        openFile(sourceFile("resources/lessons/12-hopfield-memory.json"), ignoreProgress).design;
    Json design = parseJson(R"({"data": {"source": "xor"}})");
    design["data"]["test"] = pathText(scratch.write("own.csv", "x,y,class\n1,1,A\n"));
    Session(backend(), openDesign(design, ignoreProgress)).save(scratch / "p.epochscope");
    scratch.write("own.csv", "x,y,class\nsecret,1,A\n");
    EXPECT_THAT(gradeProject(backend(), lesson, scratch / "p.epochscope").remarks,
                ::testing::ElementsAre(::testing::EndsWith("in its data.")));
}

TEST(LessonFiles, HoldTheirTableWithoutItsUnusedColumns) {
    const Scratch scratch;
    std::string table = "id;width;note;kind\n";
    for (int row = 0; row < 40; ++row) {
        table += "pupil " + std::to_string(row) + ';' + std::to_string(row % 9) + ",5;\"a\nb, " +
                 std::to_string(row % 3) + "\";" + (row % 2 == 0 ? "=yes\n" : "no\n");
    }
    const Opened own = openFile(scratch.write("t.csv", table), ignoreProgress);
    const Lesson lesson{
        {{"<b>Title</b>", "Text", {View::Health}, Goal{{{Measure::Steps, true, 5}}, {{"optimizer", "sgd"}}}}},
        {{"rate", Access::Locked}},
        false};
    saveDesign(madeIntoLesson(own.design, lesson), scratch / "l.json");
    remove(scratch / "t.csv");
    const Opened handedOut = openFile(scratch / "l.json", ignoreProgress);
    EXPECT_EQ(handedOut.design.lesson, lesson);
    EXPECT_EQ(handedOut.design.training.keep, Keep::Last);
    EXPECT_EQ(handedOut.dataset->samples->floats, own.dataset->samples->floats);
    EXPECT_EQ(handedOut.dataset->encoding.classes, own.dataset->encoding.classes);
    EXPECT_THAT(contentOf(scratch / "l.json"), ::testing::Not(::testing::HasSubstr("pupil")));
}

TEST(LessonFiles, CannotNameAFileAndSayWhatIsWrong) {
    const auto refusal = [](const std::string& design, const std::string& words) {
        EXPECT_THAT([&] { parseDesign(design, {}); }, isRefused(words));
    };
    refusal(R"({"data": {"file": "t.csv"}, "lesson": {"steps": [{}]}})", "cannot name a file");
    refusal(R"({"data": {"source": "xor", "test": "t.csv"}, "lesson": {"steps": [{}]}})",
            "cannot name a file");
    refusal(R"({"lesson": {"steps": []}})", "at least one step");
    refusal(R"({"lesson": {"steps": [{}, {"goal": {"at-least": {"training-accuracy": 95}}}]}})", "Step 2");
    refusal(R"({"lesson": {"open": ["speed"], "steps": [{}]}})", "speed");
    refusal(R"({"hopfield": {"side": 2, "patterns": [["#.", "#"]]}})", "2 rows");
    const Design lesson = openDesign(parseJson(gradedLesson), ignoreProgress).design;
    EXPECT_THAT(
        [&] { solved(lesson, {{}, {}, parseJson(R"({"data": {"source": "file", "file": "t.csv"}})")}); },
        isRefused("cannot name a file"));
}

} // namespace
} // namespace epochscope::test
