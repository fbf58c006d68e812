#include "support/scratch.h"
#include "support/test_device.h"
#include "workflow/data_loading.h"
#include "workflow/goals.h"

#include <fmt/core.h>

namespace epochscope::test {
namespace {

std::vector<Path> builtInLessons() {
    const std::filesystem::directory_iterator folder(sourceFile("resources/lessons"));
    const std::set<Path> files(begin(folder), end(folder));
    return {files.begin(), files.end()};
}

/// For each goal, whether the design meets it at any moment at which the studio would judge it.
std::vector<bool> metBy(Design design, const std::vector<Goal>& goals, unsigned seed) {
    std::vector<bool> met(goals.size());
    const auto judge = [&](const Standing& standing) {
        for (std::size_t i = 0; i < goals.size(); ++i) {
            met[i] = met[i] || standing.meets(goals[i]);
        }
    };
    if (design.hopfield) {
        judge(standingOf(*design.hopfield, backend().recall(*design.hopfield)));
        return met;
    }
    design.training.seed = seed;
    Session session(backend(),
                    {design, std::make_shared<Dataset>(loadDataset(design.data, ignoreProgress)), nullptr});
    judge(standingOf(session));
    while (!session.run().isOver() && std::ranges::count(met, false) > 0) {
        session.run().advance();
        if (isJudgedNow(session.run())) {
            judge(standingOf(session));
        }
    }
    return met;
}

class BuiltInLesson : public ::testing::TestWithParam<Path> {};

TEST_P(BuiltInLesson, ItsStartMissesEachTaskAndItsSolutionMeetsIt) {
    constexpr unsigned seeds = 10;
    const Design start = openFile(GetParam(), ignoreProgress).design;
    std::vector<Goal> goals;
    for (const LessonStep& step : start.lesson.value().steps) {
        if (step.goal) {
            goals.push_back(*step.goal);
        }
    }
    ASSERT_GE(goals.size(), 2U);
    std::vector<unsigned> byStart(goals.size());
    std::vector<unsigned> bySolution(goals.size());
    for (unsigned seed = 1; seed <= seeds; ++seed) {
        const auto met = metBy(start, goals, seed);
        for (std::size_t i = 0; i < goals.size(); ++i) {
            byStart[i] += met[i] ? 1 : 0;
            // A goal without a solution says what the start itself will show.
            const bool isSolved = goals[i].solution.is_null()
                                      ? met[i]
                                      : metBy(solved(start, goals[i]), {goals[i]}, seed).front();
            bySolution[i] += isSolved ? 1 : 0;
            EXPECT_TRUE(isSolved || seed != start.training.seed)
                << "goal " << i + 1 << " with the lesson's own seed";
        }
    }
    for (std::size_t i = 0; i < goals.size(); ++i) {
        EXPECT_GE(bySolution[i], seeds - 1) << "goal " << i + 1;
        EXPECT_LE(goals[i].solution.is_null() ? 0 : byStart[i], 1U) << "goal " << i + 1;
    }
}

INSTANTIATE_TEST_SUITE_P(Lessons, BuiltInLesson, ::testing::ValuesIn(builtInLessons()),
                         [](const auto& lesson) {
                             std::string name = lesson.param.stem().string();
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

} // namespace
} // namespace epochscope::test
