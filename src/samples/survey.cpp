#include "samples/survey.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/parallel.h"
#include "samples/suspicions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace epochscope {
namespace {

std::vector<ColumnChoice> choicesFor(const Table& table, const DataSettings& settings) {
    std::vector<ColumnChoice> choices(table.columns.size());
    for (const auto& [name, choice] : settings.columns) {
        ColumnChoice& merged = choices[table.require(name, "columns")];
        merged = {choice.role ? choice.role : merged.role, choice.type ? choice.type : merged.type,
                  choice.keepsSentinel || merged.keepsSentinel};
    }
    return choices;
}

/// Why a column cannot help a prediction, if it cannot.
std::string whyUseless(const Table& table, std::size_t index, const ColumnFacts& facts) {
    if (facts.missing == table.rows()) {
        return "It is empty, so it is left out.";
    }
    if (facts.distinct == 1 && facts.missing == 0) {
        return "It never changes, so it is left out.";
    }
    if (isIdentifier(table, index, facts)) {
        return "It only identifies the rows, so it is left out.";
    }
    return facts.type == ColumnType::Text
               ? std::string(trimmed("It is free text, so it is left out. " + facts.remark))
               : "";
}

std::optional<std::size_t> namedLikeATarget(const Survey& survey, const std::vector<std::size_t>& usable) {
    constexpr std::array<std::string_view, 9> names{"target",    "label",   "class",   "outcome", "survived",
                                                    "diagnosis", "species", "quality", "churn"};
    for (const std::string_view name : names) {
        for (const std::size_t column : usable) {
            if (lowerCase(survey.columns[column].name) == name &&
                survey.columns[column].type != ColumnType::Date) {
                return column;
            }
        }
    }
    return std::nullopt;
}

std::size_t guessTarget(const Survey& survey, const std::vector<ColumnChoice>& choices) {
    auto usable = survey.withRole(Role::Input);
    std::erase_if(usable, [&](std::size_t column) {
        return survey.columns[column].type == ColumnType::Date || choices[column].role;
    });
    // Of two columns the second is the target, even if it is of no use: then that is the news.
    if (usable.empty() || (survey.columns.size() == 2 && !choices.back().role &&
                           survey.columns.back().type != ColumnType::Date)) {
        return survey.columns.size() - 1;
    }
    const auto isCategory = [&](std::size_t column) {
        return survey.columns[column].type == ColumnType::Category;
    };
    const bool wordsComeFirst = isCategory(usable.front()) &&
                                std::ranges::count_if(usable, isCategory) == 1 &&
                                survey.columns[usable.back()].isWhole;
    const std::size_t last = usable.back();
    const bool lastIsNamed = namedLikeATarget(survey, {last}).has_value();
    return lastIsNamed
               ? last
               : namedLikeATarget(survey, usable)
                     .value_or(wordsComeFirst && survey.columns[last].distinct > 2 ? usable.front() : last);
}

void chooseTargets(const Table& table, const DataSettings& settings, const std::vector<ColumnChoice>& choices,
                   Survey& survey) {
    for (const std::string& name : settings.targets) {
        if (const std::size_t column = table.require(name, "targets");
            std::ranges::count(survey.targets, column) == 0) {
            survey.targets.push_back(column);
        }
    }
    for (std::size_t i = settings.targets.empty() ? table.declaredTargets : 0; i > 0; --i) {
        survey.targets.push_back(table.columns.size() - i);
    }
    if (survey.targets.empty()) {
        survey.targets.push_back(guessTarget(survey, choices));
    }
    for (const std::size_t column : survey.targets) {
        if (std::exchange(survey.columns[column].role, Role::Target) == Role::Ignored) {
            survey.columns[column].remark.clear();
        }
    }
    const ColumnFacts& first = survey.columns[survey.targets.front()];
    const std::size_t fewClasses = std::clamp<std::size_t>(table.rows() / 4, 2, 30);
    const bool looksLikeClasses = first.type != ColumnType::Number ||
                                  (first.isWhole && first.distinct <= fewClasses + (first.sentinel ? 1 : 0));
    survey.classifies = settings.task == Task::Classify ||
                        (settings.task == Task::Automatic && survey.targets.size() == 1 && looksLikeClasses);
}

/// A replicator has no target. One that is named, or that the format declares, is a label to leave out.
void keepNumbersOnly(const Table& table, const DataSettings& settings, Survey& survey) {
    for (std::size_t i = 0; i < survey.columns.size(); ++i) {
        ColumnFacts& facts = survey.columns[i];
        const bool isLabel = i + table.declaredTargets >= table.columns.size() ||
                             std::ranges::any_of(settings.targets, [&](const std::string& name) {
                                 return table.require(name, "targets") == i;
                             });
        if (facts.role == Role::Input && (isLabel || facts.type != ColumnType::Number)) {
            facts.role = Role::Ignored;
            facts.remark = isLabel ? "A replicator has no target, so it is left out."
                                   : "A replicator restores only numbers, so it is left out.";
        }
    }
}

void chooseSplit(const Table& table, const DataSettings& settings, Survey& survey) {
    for (const std::string& name : settings.groups) {
        survey.groups.push_back(table.require(name, "groups"));
    }
    survey.clock = findClock(table, survey, settings.split == SplitRule::Time);
    survey.split = settings.split;
    if (settings.split == SplitRule::Automatic) {
        survey.split = settings.window > 0 || (!survey.clock.empty() && survey.groups.empty())
                           ? SplitRule::Time
                           : SplitRule::Random;
    }
    if (survey.split == SplitRule::Random && survey.groups.empty()) {
        survey.configuration = findConfiguration(table, survey);
    }
}

} // namespace

std::vector<std::size_t> Survey::withRole(Role role) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].role == role) {
            found.push_back(i);
        }
    }
    return found;
}

std::vector<std::string> Survey::notes() const {
    std::vector<std::string> notes;
    const auto namesOf = [&](const std::vector<std::size_t>& chosen) {
        std::string names;
        for (const std::size_t column : chosen) {
            names += (names.empty() ? "" : ", ") + (columns[column].name.empty()
                                                        ? fmt::format("column {}", column + 1)
                                                        : epochscope::quoted(columns[column].name));
        }
        return names;
    };
    if (split == SplitRule::Time) {
        notes.push_back(fmt::format(
            "The latest rows{} validate, so that the network cannot learn from their neighbours in time.",
            clock.empty() ? "" : " by " + namesOf(clock)));
    }
    if (!groups.empty() && split == SplitRule::Random) {
        notes.push_back(fmt::format("Rows with the same {} stay on one side of the split.", namesOf(groups)));
    }
    if (!configuration.empty()) {
        notes.push_back(fmt::format("Rows come in groups with the same {}. To learn how the network does on "
                                    "a new group, split by them.",
                                    namesOf(configuration)));
    }
    return notes;
}

Survey surveyTable(const Table& table, const DataSettings& settings) {
    const auto choices = choicesFor(table, settings);
    Survey survey;
    survey.rows = table.rows();
    survey.columns.resize(table.columns.size());
    inParallel(table.columns.size(), [&](std::size_t i) {
        ColumnFacts& facts = survey.columns[i] = describeColumn(table.columns[i], choices[i]);
        const std::string useless = choices[i].role ? "" : whyUseless(table, i, facts);
        facts.role = choices[i].role.value_or(useless.empty() ? Role::Input : Role::Ignored);
        facts.remark = useless.empty() ? facts.remark : useless;
    });
    if (settings.task == Task::Replicate) {
        keepNumbersOnly(table, settings, survey);
        chooseSplit(table, settings, survey);
        return survey;
    }
    chooseTargets(table, settings, choices, survey);
    for (std::size_t i = 0; i < survey.columns.size(); ++i) {
        ColumnFacts& facts = survey.columns[i];
        if (facts.role == Role::Input && !choices[i].role && isSiblingOfTarget(survey, i)) {
            facts.role = Role::Ignored;
            facts.remark = "It is named like the target, so it may be another outcome. It is left out.";
        } else if (facts.role == Role::Input && givesTargetAway(table, survey, i)) {
            facts.remark = "It gives the target away. Leave it out, unless it will be known at the time of a "
                           "prediction.";
        } else if (facts.remark.empty() && facts.missingCode()) {
            facts.remark = fmt::format("{} counts as missing.", *facts.sentinel);
        }
    }
    chooseSplit(table, settings, survey);
    return survey;
}

} // namespace epochscope
