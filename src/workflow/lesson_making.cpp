#include "workflow/lesson_making.h"

#include "workflow/csv_writing.h"
#include "workflow/data_loading.h"

#include <fmt/format.h>

namespace epochscope {
namespace {

/// Columns that the network does not use are left behind: they may be names or numbers of people.
void takeTableIn(DataSource& data) {
    const Found found = readSource(data, [](double) {});
    const Table* table = std::get_if<Table>(&found.data);
    if (table == nullptr || std::size_t{table->rows()} * table->columns.size() > maxLessonCells) {
        throw InputError(
            fmt::format("A lesson holds its own data, which must be built in or a table of at most {} cells.",
                        maxLessonCells));
    }
    const Survey survey = surveyTable(*table, data);
    data.source = Source::Table;
    data.task = survey.classifies ? Task::Classify : Task::Regress;
    data.split = survey.split;
    data.file.clear();
    data.columns.clear();
    const auto nameOf = [&](std::size_t column) {
        return survey.columns[column].name.empty() ? fmt::format("column {}", column + 1)
                                                   : survey.columns[column].name;
    };
    for (const auto& [names, columns] :
         {std::pair(&data.targets, &survey.targets), std::pair(&data.groups, &survey.groups)}) {
        names->resize(columns->size());
        std::ranges::transform(*columns, names->begin(), nameOf);
    }
    std::vector<std::vector<std::string>> lines(table->rows() + 1);
    for (std::size_t i = 0; i < survey.columns.size(); ++i) {
        const ColumnFacts& facts = survey.columns[i];
        if (facts.role == Role::Ignored &&
            std::ranges::count(survey.groups, i) + std::ranges::count(survey.clock, i) == 0) {
            continue;
        }
        data.columns[nameOf(i)] = {facts.role == Role::Target ? std::nullopt : std::optional(facts.role),
                                   facts.type, facts.keepsSentinel};
        lines.front().push_back(csvQuoted(nameOf(i)));
        for (std::size_t row = 0; row < table->rows(); ++row) {
            const auto number = table->columns[i].number(row);
            lines[row + 1].push_back(number ? fmt::to_string(*number)
                                            : csvQuoted(table->columns[i].text(row)));
        }
    }
    for (const auto& cells : lines) {
        data.table += fmt::format("{}\n", fmt::join(cells, ","));
    }
}

} // namespace

Design madeIntoLesson(Design design, Lesson lesson) {
    if (!design.hopfield && design.data.source == Source::File) {
        takeTableIn(design.data);
    }
    design.data.test.clear();
    design.training.keep = lesson.helps ? design.training.keep : Keep::Last;
    design.lesson = std::move(lesson);
    // Whatever its reader would refuse is better refused now.
    return openDesign(designJson(design), [](double) {}).design;
}

} // namespace epochscope
