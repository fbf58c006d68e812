#include "samples/dataset.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/class_index.h"
#include "samples/suspicions.h"
#include "samples/terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace epochscope {
namespace {

template <class Value> std::vector<Value> pick(const std::vector<Value>& values, const Rows& rows) {
    std::vector<Value> picked(rows.size());
    std::ranges::transform(rows, picked.begin(), [&](std::uint32_t row) { return values[row]; });
    return picked;
}

Rows rowsWithTargets(const Table& table, const Survey& survey) {
    Rows rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0U);
    for (const std::size_t column : survey.targets) {
        const ColumnFacts& facts = survey.columns[column];
        const Values values(table.columns[column], facts);
        if (!survey.classifies && facts.type != ColumnType::Number) {
            throw InputError(fmt::format("The target {} does not hold numbers. Classify it, on its own.",
                                         epochscope::quoted(facts.name)),
                             "targets");
        }
        if (facts.strayRow) {
            throw InputError(cellMistake(table, *facts.strayRow, column, facts.type));
        }
        std::erase_if(rows, [&](std::uint32_t row) {
            return survey.classifies ? values.isMissing(row) : !values[row];
        });
    }
    if (rows.empty()) {
        throw InputError("No row has a target. Fill it in, or choose another column.", "targets");
    }
    return rows;
}

std::vector<std::string> classesOf(const Column& column, const Rows& rows) {
    auto classes = ClassIndex::collect(column, rows, maxClasses);
    if (!classes || classes->size() < 2) {
        throw InputError(
            fmt::format("The target {} has {}. Choose another target.", epochscope::quoted(column.name),
                        classes
                            ? "only one class, so there is nothing to learn"
                            : fmt::format("more than {} different values, too many for classes", maxClasses)),
            "targets");
    }
    return std::move(*classes);
}

/// A lone class in the first row is likely a header, and in the last row a label that was cut short.
void expectNoStrayClass(const Table& table, std::size_t column, const Rows& labels,
                        const std::vector<std::string>& classes) {
    constexpr std::size_t usualRows = 10;
    const auto isLone = [&](std::uint32_t label) {
        return labels.size() >= usualRows * classes.size() && std::ranges::count(labels, label) == 1;
    };
    const std::string& first = classes[labels.front()];
    if (!table.hasHeader && !table.columns[column].number(0) && isLone(labels.front())) {
        throw InputError(
            fmt::format("{} is the only one with the class {}. If that line is a header, give its columns "
                        "names that are not numbers; if it is a sample, move it further down.",
                        table.place(0, column), epochscope::quoted(first)));
    }
    const std::string& last = classes[labels.back()];
    const auto continuesLast = [&](const std::string& other) {
        return other != last && other.starts_with(last);
    };
    if (!table.columns[column].number(labels.size() - 1) && isLone(labels.back()) &&
        std::ranges::any_of(classes, continuesLast)) {
        throw InputError(fmt::format("{} is the only one with the class {}, so the file seems truncated. "
                                     "Complete or remove the line; if it is right, move it further up.",
                                     table.place(labels.size() - 1, column), epochscope::quoted(last)));
    }
}

/// Keeps groups together, and duplicates unless nearly every row is one: then new rows will be, too.
Rows leadersOf(const std::vector<std::uint64_t>& contents, const std::vector<std::uint64_t>& groups,
               std::vector<std::string>& notes) {
    Rows alone(contents.size());
    std::iota(alone.begin(), alone.end(), 0U);
    Rows leaders = alone;
    joinGroups(leaders, contents);
    const auto different = std::transform_reduce(leaders.begin(), leaders.end(), alone.begin(),
                                                 std::size_t{0}, std::plus{}, std::equal_to{});
    if (different < 30 && different * 4 <= contents.size()) {
        leaders = alone;
    } else if (different < contents.size()) {
        notes.push_back(
            fmt::format("Rows that repeat another's inputs stay on its side of the split: {} of {}.",
                        contents.size() - different, contents.size()));
    }
    joinGroups(leaders, groups);
    return leaders;
}

/// Splits `rows` of the table, and returns those of them that train. `contents` tells duplicates.
Rows splitRows(const Table& table, const DataSettings& settings, const std::vector<std::uint64_t>& contents,
               const Rows& rows, const Rows& strata, Dataset& dataset) {
    const Survey& survey = dataset.survey;
    dataset.notes = survey.notes();
    if (settings.folds > 0 &&
        (settings.folds < std::max(settings.fold, 2U) || survey.split == SplitRule::Time)) {
        throw InputError(survey.split == SplitRule::Time
                             ? "These rows are split by time, and folds would train on the future. Leave the "
                               "folds out, or set the split to random."
                             : "There must be at least two folds, and the fold must be one of them.",
                         "folds");
    }
    if (survey.split == SplitRule::Time) {
        dataset.split = splitByTime(pick(timesOf(table, dataset.encoding), rows), settings.validation);
    } else {
        const auto groups =
            survey.groups.empty() ? std::vector<std::uint64_t>() : pick(hashRows(table, survey.groups), rows);
        const Rows leaders = leadersOf(pick(contents, rows), groups, dataset.notes);
        dataset.split = settings.folds > 0
                            ? foldSplit(strata, settings.folds, settings.fold - 1, settings.dataSeed, leaders)
                            : stratifiedSplit(strata, settings.validation, settings.dataSeed, leaders);
    }
    if (settings.validation > 0 && dataset.split.validation.empty()) {
        dataset.notes.emplace_back("There are too few samples to hold any out for validation at this share.");
    }
    return pick(rows, dataset.split.training);
}

/// Finds the classes, splits the rows that have a target, and fits the targets. Returns the training part as
/// rows of the table.
Rows splitAndFitTargets(const Table& table, const DataSettings& settings,
                        const std::vector<std::uint64_t>& contents, Dataset& dataset) {
    if (dataset.encoding.replicates) {
        Rows all(contents.size());
        std::iota(all.begin(), all.end(), 0U);
        return splitRows(table, settings, contents, all, Rows(all.size()), dataset);
    }
    const Survey& survey = dataset.survey;
    if (survey.classifies && survey.targets.size() > 1) {
        throw InputError("Classification takes one target. Name only one.", "targets");
    }
    const Rows rows = rowsWithTargets(table, survey);
    const Column& first = table.columns[survey.targets.front()];
    Rows strata;
    if (survey.classifies) {
        dataset.encoding.classes = classesOf(first, rows);
        strata = pick(ClassIndex(dataset.encoding.classes).indicesOf(first), rows);
        if (rows.size() == table.rows() && table.declaredTargets == 0) {
            expectNoStrayClass(table, survey.targets.front(), strata, dataset.encoding.classes);
        }
    } else {
        std::vector<double> values(rows.size());
        std::ranges::transform(rows, values.begin(),
                               [&](std::uint32_t row) { return first.number(row).value(); });
        strata = bandsOf(values);
    }
    Rows training = splitRows(table, settings, contents, rows, strata, dataset);
    for (const std::size_t column : survey.targets) {
        const ColumnFacts& facts = survey.columns[column];
        dataset.encoding.targets.push_back(survey.classifies
                                               ? Feature{.name = facts.name,
                                                         .position = static_cast<unsigned>(column),
                                                         .missingCode = facts.missingCode()}
                                               : fitFeature(table, column, facts, training, 1));
    }
    return training;
}

/// One or two inputs stay as they are, so that the studio can draw over them. Few rows, or many
/// columns, would be learnt by heart.
unsigned binsFor(std::size_t rows, std::size_t inputs) {
    constexpr std::size_t mostValues = 100'000'000;
    return inputs <= 2 ? 1
                       : static_cast<unsigned>(
                             std::min({rows / inputs / 10, std::size_t{16}, mostValues / rows / inputs}));
}

template <class Sum, class Value>
Feature fitPixels(const std::vector<Value>& values, std::size_t width, const Rows& rows) {
    Sum sum = 0;
    Sum squares = 0;
    for (const std::uint32_t row : rows) {
        for (const Sum value : std::span(values).subspan(row * width, width)) {
            sum += value;
            squares += value * value;
        }
    }
    const auto count = static_cast<double>(rows.size() * width);
    const double mean = static_cast<double>(sum) / count;
    const double variance = static_cast<double>(squares) / count - mean * mean;
    return {"pixel", 0, mean, variance > 0 ? std::sqrt(variance) : 1};
}

void takeSamples(Dataset& dataset, Encoded encoded, const DataSettings& settings) {
    // The other remarks compare validation rows with training rows, which is no news.
    if (encoded.samples.rows < dataset.survey.rows) {
        dataset.notes.push_back(encoded.remarks.front());
    }
    setSamples(dataset, std::move(encoded.samples), settings);
}

void leaveRaw(std::vector<Feature>& features) {
    for (Feature& feature : features) {
        if (feature.type == ColumnType::Number) {
            feature.mean = 0;
            feature.deviation = 1;
        }
    }
}

} // namespace

void setSamples(Dataset& dataset, Samples places, const DataSettings& settings) {
    dataset.samples = dataset.places = std::make_shared<Samples>(std::move(places));
    if (settings.features.empty()) {
        return;
    }
    if (!dataset.encoding.isPlanar() || !canMake(settings.features, dataset.places->width)) {
        throw InputError(
            "Features are made from one or two numeric inputs without gaps, and those with y from two. "
            "Leave the features out, or choose other columns.",
            "features");
    }
    dataset.encoding.terms = settings.features;
    dataset.samples = std::make_shared<Samples>(withTerms(*dataset.places, settings.features));
}

Dataset prepareDataset(const Table& table, const DataSettings& settings) {
    Dataset dataset;
    dataset.survey = surveyTable(table, settings);
    Encoding& encoding = dataset.encoding;
    encoding.named = table.hasHeader;
    encoding.tableColumns = static_cast<unsigned>(table.columns.size());
    encoding.window = settings.window;
    encoding.replicates = settings.task == Task::Replicate;
    if (encoding.replicates && (settings.window > 0 || !settings.features.empty())) {
        throw InputError("A replicator restores plain columns. Leave out the past rows and the features.",
                         "task");
    }
    for (const std::size_t column : dataset.survey.clock) {
        const ColumnFacts& facts = dataset.survey.columns[column];
        encoding.clock.push_back({.name = facts.name,
                                  .position = static_cast<unsigned>(column),
                                  .type = facts.type,
                                  .order = facts.order});
    }
    const auto inputs = dataset.survey.withRole(Role::Input);
    if (inputs.empty() && encoding.replicates) {
        throw InputError("A replicator restores columns of numbers, and there is none that varies.", "task");
    }
    if (inputs.empty() && (settings.window == 0 || dataset.survey.classifies)) {
        throw InputError(
            "There is no column left to use as an input. A table needs a target, and at least one "
            "other column that varies and is not free text.",
            "targets");
    }
    const Rows training = splitAndFitTargets(table, settings, hashRows(table, inputs), dataset);
    const bool isRaw = settings.scaling == Scaling::Raw;
    const unsigned bins =
        encoding.replicates
            ? 1
            : (settings.bins > 0 || isRaw ? settings.bins : binsFor(training.size(), inputs.size()));
    for (const std::size_t column : inputs) {
        encoding.inputs.push_back(fitFeature(table, column, dataset.survey.columns[column], training, bins));
    }
    if (encoding.replicates) {
        for (Feature& input : encoding.inputs) {
            input.flagsMissing = false;
        }
        encoding.targets = encoding.inputs;
    }
    if (isRaw) {
        leaveRaw(encoding.inputs);
        leaveRaw(encoding.targets);
    }
    takeSamples(dataset, encode(table, encoding, Targets::Wanted), settings);
    return dataset;
}

Dataset prepareDataset(Images images, const DataSettings& settings) {
    if (!settings.targets.empty() && images.labels.name.empty()) {
        throw InputError("Images have no columns to choose a target from: their labels are the target. Leave "
                         "the target out.",
                         "targets");
    }
    const bool replicates = settings.task == Task::Replicate;
    const Table labels = replicates
                             ? Table{.hasHeader = true, .columns = {}, .lines = images.pixels.allRows()}
                             : images.labelTable();
    const Samples& pixels = images.pixels;
    // Only a table of file names can give quantities. Other labels are classes however many there are.
    const Task task =
        settings.task == Task::Automatic && images.labels.name.empty() ? Task::Classify : settings.task;
    Dataset dataset;
    dataset.encoding.replicates = replicates;
    dataset.survey.rows = pixels.rows;
    if (!replicates) {
        dataset.survey = surveyTable(
            labels, {.task = task, .split = settings.split, .columns = {{"1", {.keepsSentinel = true}}}});
    }

    std::vector<std::uint64_t> contents(pixels.rows);
    const auto bytes = pixels.inputBytes();
    const std::size_t each = bytes.size() / pixels.rows;
    for (std::size_t row = 0; row < contents.size(); ++row) {
        contents[row] =
            std::hash<std::string_view>{}({reinterpret_cast<const char*>(&bytes[row * each]), each});
    }
    const Rows training = splitAndFitTargets(labels, settings, contents, dataset);
    dataset.notes.insert(dataset.notes.end(), images.notes.begin(), images.notes.end());
    dataset.encoding.imageShape = images.shape;
    dataset.encoding.inputs = {pixels.bytes.empty()
                                   ? fitPixels<double>(pixels.floats, pixels.width, training)
                                   : fitPixels<std::uint64_t>(pixels.bytes, pixels.width, training)};
    if (settings.scaling == Scaling::Raw) {
        leaveRaw(dataset.encoding.inputs);
        dataset.encoding.inputs.front().deviation = pixels.bytes.empty() ? 1 : 255;
    }
    for (unsigned pixel = 0; replicates && pixel < pixels.width; ++pixel) {
        dataset.encoding.targets.push_back(pixels.bytes.empty() ? dataset.encoding.inputs.front()
                                                                : Feature{{}, 0, 0, 255});
        dataset.encoding.targets.back().name = fmt::format("pixel {}", pixel + 1);
    }
    takeSamples(dataset, encode(std::move(images), dataset.encoding, Targets::Wanted), settings);
    return dataset;
}

} // namespace epochscope
