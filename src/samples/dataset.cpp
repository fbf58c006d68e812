#include "samples/dataset.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/class_index.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace epochscope {
namespace {

std::size_t findTarget(const Table& table, const std::string& wanted) {
    if (const auto named = table.find(wanted)) {
        return *named;
    }
    if (const auto number = parseWhole(trimmed(wanted));
        number && *number >= 1 && *number <= table.columns.size()) {
        return *number - 1;
    }
    throw InputError(
        fmt::format("There is no column {} to use as the target. Give a number from 1 to {}{}.",
                    epochscope::quoted(wanted), table.columns.size(),
                    table.hasHeader ? " or one of " + table.listNames() : " (the file has no header)"),
        "targets");
}

/// Row numbers would give the class away in a sorted file.
bool isRowNumber(const Column& column, std::size_t rows) {
    const std::string name = lowerCase(column.name);
    bool identifies = name.empty() || name == "id" || name == "index" || name == "unnamed: 0";
    for (std::size_t row = 0; identifies && row < rows; ++row) {
        identifies = std::fmod(column.number(row).value_or(0), 1) == 0;
    }
    return identifies && !ClassIndex::collect(column, rows, std::min(rows * 9 / 10, maxClasses));
}

std::size_t countWords(const Table& table, const Column& column) {
    std::size_t words = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        words += column.number(row) || marksMissing(column.text(row)) ? 0 : 1;
    }
    return words;
}

/// Only numbers can be inputs, so a column of words is most likely the target that was meant.
void expectNumericInputs(const Table& table, const Encoding& encoding) {
    for (const Feature& input : encoding.inputs) {
        if (countWords(table, table.columns[input.position]) * 2 > table.rows()) {
            const std::string number = fmt::to_string(input.position + 1);
            throw InputError(
                fmt::format("Column {}{} holds text, but inputs must be numbers. If it holds the classes, "
                            "make it the target (--target {}); otherwise remove it.",
                            number, table.hasHeader ? " (" + epochscope::quoted(input.name) + ")" : "",
                            number),
                "targets", number);
        }
    }
}

void assignRoles(const Table& table, const std::vector<std::string>& wanted, Dataset& dataset) {
    std::vector<std::size_t> targets;
    for (const std::string& name : wanted) {
        if (const std::size_t column = findTarget(table, name); std::ranges::count(targets, column) == 0) {
            targets.push_back(column);
        }
    }
    if (targets.empty()) {
        targets.push_back(table.columns.size() - 1);
    }
    for (const std::size_t column : targets) {
        dataset.encoding.targets.push_back({table.columns[column].name, static_cast<unsigned>(column)});
    }
    for (unsigned column = 0; column < table.columns.size(); ++column) {
        dataset.columnNames.push_back(table.columns[column].name);
        if (std::ranges::count(targets, column) > 0) {
            continue;
        }
        if (column == 0 && isRowNumber(table.columns[0], table.rows()) &&
            table.columns.size() > targets.size() + 1) {
            dataset.notes.emplace_back("Column 1 only identifies the rows, so it is left out.");
        } else {
            dataset.encoding.inputs.push_back({table.columns[column].name, column});
        }
    }
    if (dataset.encoding.inputs.empty()) {
        throw InputError("There is no column left to use as an input. A table needs at least two columns, "
                         "separated by commas.",
                         "targets");
    }
}

bool looksLikeClasses(const Table& table, const Column& column) {
    std::size_t words = 0;
    bool whole = true;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto number = column.number(row);
        words += number ? 0 : 1;
        whole = whole && (!number || *number == std::floor(*number));
    }
    // A few words among many different numbers are slips, which requireNumber will point out.
    const std::size_t fewClasses = std::clamp<std::size_t>(table.rows() / 4, 2, 30);
    return words * 2 > table.rows() ||
           ((whole || words > 0) && ClassIndex::collect(column, table.rows(), fewClasses));
}

std::vector<std::string> classesOf(const Column& column, std::size_t rows) {
    auto classes = ClassIndex::collect(column, rows, maxClasses);
    if (!classes) {
        throw InputError(fmt::format("The target {} has more than {} different values, too many for classes. "
                                     "Choose another target.",
                                     epochscope::quoted(column.name), maxClasses),
                         "targets");
    }
    if (classes->size() < 2) {
        throw InputError(
            fmt::format(
                "The target {} has only one class, so there is nothing to learn. Choose another target.",
                epochscope::quoted(column.name)),
            "targets");
    }
    return std::move(*classes);
}

std::vector<std::uint32_t> strataOf(const Column& column, std::size_t rows,
                                    const std::vector<std::string>& classes) {
    const ClassIndex index(classes);
    std::vector<std::uint32_t> strata(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        strata[row] = index.find(column.text(row), column.number(row)).value_or(0);
    }
    return strata;
}

void expectLabels(const Table& table, std::size_t place) {
    const Column& column = table.columns[place];
    std::size_t numbers = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        numbers += column.number(row) ? 1 : 0;
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        // Among words, "NA" may well be a class.
        const std::string_view text = column.text(row);
        if (!column.number(row) &&
            (text.empty() || text == "?" || (numbers * 2 > table.rows() && marksMissing(text)))) {
            throw InputError(table.place(row, place) + " has no class. Fill it in, or remove the row.");
        }
    }
}

/// A lone class in the first row is likely a header, and in the last row a label that was cut short.
void expectNoStrayClass(const Table& table, std::size_t column, const std::vector<std::uint32_t>& labels,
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

std::vector<double> numbersOf(const Table& table, std::size_t column) {
    std::vector<double> values(table.rows());
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] = table.requireNumber(row, column);
    }
    return values;
}

/// A constant keeps a deviation of 1. Values are taken from the first, so large offsets lose nothing.
void fitColumn(Feature& feature, const Table& table, const Rows& rows) {
    const auto values = numbersOf(table, feature.position);
    const double origin = values[rows.front()];
    const auto count = static_cast<double>(rows.size());
    double offset = 0;
    for (const std::uint32_t row : rows) {
        offset += (values[row] - origin) / count;
    }
    feature.mean = origin + offset;
    double length = 0;
    for (const std::uint32_t row : rows) {
        length = std::hypot(length, values[row] - feature.mean);
    }
    feature.deviation = length > 0 ? length / std::sqrt(count) : 1;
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

} // namespace

Dataset prepareDataset(const Table& table, const DataSettings& settings,
                       const std::vector<std::string>& targets) {
    Dataset dataset;
    Encoding& encoding = dataset.encoding;
    encoding.named = table.hasHeader;
    encoding.tableColumns = static_cast<unsigned>(table.columns.size());
    assignRoles(table, targets, dataset);
    expectNumericInputs(table, encoding);

    const std::size_t first = encoding.targets.front().position;
    const bool single = encoding.targets.size() == 1;
    if (settings.task == Task::Classify && !single) {
        throw InputError("Classification takes one target. Name only one.", "targets");
    }
    if (settings.task == Task::Classify ||
        (settings.task == Task::Automatic && single && looksLikeClasses(table, table.columns[first]))) {
        expectLabels(table, first);
        encoding.classes = classesOf(table.columns[first], table.rows());
    }
    const auto strata = encoding.classifies() ? strataOf(table.columns[first], table.rows(), encoding.classes)
                                              : bandsOf(numbersOf(table, first));
    if (encoding.classifies()) {
        expectNoStrayClass(table, first, strata, encoding.classes);
    }
    dataset.split = stratifiedSplit(strata, settings.validation, settings.dataSeed);
    if (settings.validation > 0 && dataset.split.validation.empty()) {
        dataset.notes.emplace_back("There are too few samples to hold any out for validation at this share.");
    }

    for (Feature& input : encoding.inputs) {
        fitColumn(input, table, dataset.split.training);
    }
    if (!encoding.classifies()) {
        for (Feature& target : encoding.targets) {
            fitColumn(target, table, dataset.split.training);
        }
    }
    dataset.samples = std::make_shared<Samples>(encode(table, encoding, Targets::Wanted));
    return dataset;
}

Dataset prepareDataset(Images images, const DataSettings& settings) {
    if (settings.task == Task::Regress) {
        throw InputError("The labels of images are classes. Use the task classify.", "task");
    }
    Column labels;
    labels.name = "label";
    for (const int label : images.labels) {
        labels.append({}, label);
    }
    const Samples& pixels = images.pixels;
    Dataset dataset;
    Encoding& encoding = dataset.encoding;
    encoding.imageShape = images.shape;
    encoding.targets = {{labels.name}};
    encoding.classes = classesOf(labels, pixels.rows);
    dataset.split = stratifiedSplit(strataOf(labels, pixels.rows, encoding.classes), settings.validation,
                                    settings.dataSeed);
    encoding.inputs = {pixels.bytes.empty()
                           ? fitPixels<double>(pixels.floats, pixels.width, dataset.split.training)
                           : fitPixels<std::uint64_t>(pixels.bytes, pixels.width, dataset.split.training)};
    dataset.samples = std::make_shared<Samples>(encode(std::move(images), encoding, Targets::Wanted));
    return dataset;
}

} // namespace epochscope
