#include "cli/commands.h"
#include "workflow/csv_writing.h"
#include "workflow/goals.h"

#include <fmt/format.h>

#include <iostream>

namespace epochscope::cli {
namespace {

struct CheckOptions {
    std::string lesson;
    std::vector<std::string> projects;
    std::string device;
};

void check(const CheckOptions& options) {
    const Design lesson = openDesign(designJsonFor(options.lesson), [](double) {}).design;
    if (!lesson.lesson) {
        throw InputError(options.lesson +
                         ": This is no lesson. Give the lesson's file first, then the projects.");
    }
    Backend backend = openDevice(options.device);
    std::size_t goals = 0;
    std::cout << "project,met,goals";
    for (std::size_t i = 0; i < lesson.lesson->steps.size(); ++i) {
        if (const LessonStep& step = lesson.lesson->steps[i]; step.goal) {
            std::cout << ','
                      << csvCell(
                             fmt::format("step {}{}{}", i + 1, step.title.empty() ? "" : ": ", step.title));
            ++goals;
        }
    }
    std::cout << ",remarks\n";
    std::size_t unread = 0;
    for (const std::string& project : options.projects) {
        Grade grade{std::vector<bool>(goals), {}};
        try {
            grade = gradeProject(backend, lesson, project);
        } catch (const std::exception& error) {
            // One damaged file must not keep the rest of a class from being graded.
            grade.remarks = {error.what()};
            std::cerr << error.what() << '\n';
            ++unread;
        }
        std::cout << fmt::format("{},{},{}", csvCell(project), std::ranges::count(grade.met, true), goals);
        for (const bool isMet : grade.met) {
            std::cout << (isMet ? ",1" : ",0");
        }
        std::cout << ',' << csvCell(fmt::to_string(fmt::join(grade.remarks, " "))) << '\n';
    }
    if (unread > 0) {
        throw InputError(
            fmt::format("{} of the {} projects could not be graded.", unread, options.projects.size()));
    }
}

} // namespace

void addCheckCommand(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    CLI::App* command = app.add_subcommand("check", "Grade projects against a lesson's goals, as CSV.");
    command->add_option("lesson", options->lesson, "The lesson's file.")->required();
    command->add_option("projects", options->projects, "The projects that were handed in.")->required();
    addDeviceOption(*command, options->device);
    command->callback([options] { check(*options); });
}

} // namespace epochscope::cli
