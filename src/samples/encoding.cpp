#include "samples/encoding.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/class_index.h"
#include "samples/terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

namespace epochscope {
namespace {

constexpr std::uint64_t maxEncodedBytes = 16ULL << 30U;

/// In a table without names: all the training columns, all but the targets, or only the inputs.
std::size_t placeOf(const Table& table, const Encoding& encoding, const Feature& feature, bool isInput) {
    const auto before = [&](const std::vector<Feature>& features) {
        return static_cast<std::size_t>(std::ranges::count_if(
            features, [&](const Feature& other) { return other.position < feature.position; }));
    };
    if (table.columns.size() == encoding.tableColumns) {
        return feature.position;
    }
    if (isInput && !encoding.replicates &&
        table.columns.size() == encoding.tableColumns - encoding.targets.size()) {
        return feature.position - before(encoding.targets);
    }
    if (isInput && table.columns.size() == encoding.inputs.size()) {
        return before(encoding.inputs);
    }
    throw InputError(fmt::format("It has {} columns, but the model was trained on {}, of which {} are "
                                 "inputs. Give it the same columns in the same order.",
                                 table.columns.size(), encoding.tableColumns, encoding.inputs.size()));
}

/// Where a feature is in a table that may not be the training table.
std::size_t locate(const Table& table, const Encoding& encoding, const Feature& feature, bool isInput) {
    if (!table.hasHeader || !encoding.named) {
        return placeOf(table, encoding, feature, isInput);
    }
    if (feature.position < table.columns.size() && table.columns[feature.position].name == feature.name) {
        return feature.position;
    }
    if (const auto found = table.find(feature.name)) {
        return *found;
    }
    throw InputError(fmt::format("The column {} is missing. The file has {}.",
                                 epochscope::quoted(feature.name), table.listNames()));
}

/// NaN where a row has none.
std::vector<float> encodeTargets(const Table& table, const Encoding& encoding) {
    const std::size_t width = encoding.targets.size();
    std::vector<float> targets(table.rows() * width, std::numeric_limits<float>::quiet_NaN());
    for (std::size_t i = 0; i < width; ++i) {
        const Feature& target = encoding.targets[i];
        const std::size_t place = locate(table, encoding, target, false);
        const Column& column = table.columns[place];
        const Values values(column, ColumnType::Number, {}, target.missingCode);
        const Rows labels = encoding.classifies() ? ClassIndex(encoding.classes).indicesOf(column) : Rows();
        for (std::size_t row = 0; row < table.rows(); ++row) {
            if (encoding.classifies() ? labels[row] != ClassIndex::none : values[row].has_value()) {
                targets[row * width + i] =
                    encoding.classifies() ? static_cast<float>(labels[row]) : target.encode(*values[row]);
            } else if (!values.isMissing(row) && encoding.classifies()) {
                throw InputError(fmt::format("{} has the class {}, which the training data does not have. "
                                             "Correct it, or remove the sample.",
                                             table.place(row, place), epochscope::quoted(column.text(row))));
            } else if (!values.isMissing(row) && !target.forgivesWords) {
                throw InputError(cellMistake(table, row, place, ColumnType::Number));
            }
        }
    }
    return targets;
}

void dropRowsWithoutTargets(Encoded& encoded) {
    Samples& samples = encoded.samples;
    Rows kept = samples.allRows();
    std::erase_if(kept, [&](std::size_t row) {
        return std::ranges::any_of(
            std::span(samples.targets).subspan(row * samples.targetWidth, samples.targetWidth),
            [](float target) { return std::isnan(target); });
    });
    if (kept.empty()) {
        throw InputError("No row has a target. Fill it in, or choose another column.", "targets");
    }
    if (kept.size() < samples.rows) {
        encoded.remarks.insert(encoded.remarks.begin(),
                               fmt::format("Rows without a target are left out: {} of {}.",
                                           samples.rows - kept.size(), samples.rows));
    }
    samples.keepRows(kept);
}

/// Answers that are pasted beside the table would slip there.
void remarkOnBlankRows(const Table& table, std::vector<std::string>& remarks) {
    for (std::size_t row = 1; row < table.rows(); ++row) {
        std::int64_t skipped = std::int64_t{table.lines[row]} - table.lines[row - 1] - 1;
        for (std::size_t i = 0; skipped > 0 && i < table.columns.size(); ++i) {
            skipped -= std::ranges::count(table.columns[i].text(row), '\n');
        }
        if (skipped > 0) {
            remarks.push_back(
                fmt::format("Line {} is blank. Blank rows get no answer, so the answers after it move up.",
                            table.lines[row - 1] + 1));
            return;
        }
    }
}

std::size_t widthOfRow(const Encoding& encoding) {
    return std::transform_reduce(encoding.inputs.begin(), encoding.inputs.end(), std::size_t{0}, std::plus{},
                                 std::mem_fn(&Feature::width));
}

std::size_t widthOfPastRow(const Encoding& encoding) {
    return widthOfRow(encoding) + (encoding.classifies() ? 0 : encoding.targets.size());
}

/// Rows before the first, and targets that are unknown, stay at the mean.
void addPastRows(Samples& samples, const Encoding& encoding, const std::vector<double>& times,
                 const std::vector<float>& targets) {
    Rows order = samples.allRows();
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return times[row]; });
    const std::size_t own = widthOfRow(encoding);
    const std::size_t each = widthOfPastRow(encoding);
    for (std::size_t place = 0; place < samples.rows; ++place) {
        float* next = &samples.floats[std::size_t{order[place]} * samples.width + own];
        for (std::size_t back = 1; back <= std::min<std::size_t>(encoding.window, place); ++back) {
            const std::size_t past = order[place - back];
            next = std::copy_n(&samples.floats[past * samples.width], own, next);
            for (std::size_t i = 0; i < each - own; ++i) {
                const float target = targets[past * (each - own) + i];
                *next++ = std::isnan(target) ? 0 : target;
            }
        }
    }
}

} // namespace

Shape Encoding::inputShape() const {
    if (imageShape.size() != 2 && imageShape.size() != 3) {
        return {inputCount()};
    }
    return {imageShape.size() == 3 ? imageShape[2] : 1, imageShape[0], imageShape[1]};
}

bool Encoding::isPlanar() const {
    const auto isPlain = [](const Feature& input) {
        return input.type == ColumnType::Number && input.width() == 1;
    };
    return imageShape.empty() && !replicates && window == 0 && inputs.size() <= 2 &&
           std::ranges::all_of(inputs, isPlain);
}

unsigned Encoding::inputCount() const {
    if (!terms.empty()) {
        return static_cast<unsigned>(terms.size());
    }
    return imageShape.empty() ? static_cast<unsigned>(std::min<std::size_t>(
                                    widthOfRow(*this) + window * widthOfPastRow(*this), UINT32_MAX))
                              : std::accumulate(imageShape.begin(), imageShape.end(), 1U, std::multiplies{});
}

std::string Encoding::inputName(unsigned input) const {
    if (!terms.empty()) {
        return termName(terms.at(input), inputs);
    }
    for (const Feature& feature : inputs) {
        if (input < feature.width()) {
            if (feature.flagsMissing && input + 1 == feature.width()) {
                return feature.name + " missing";
            }
            if (!feature.categories.empty()) {
                return feature.name + ": " + feature.categories[input];
            }
            return input > 0 && input < feature.edges.size()
                       ? fmt::format("{} > {:.4g}", feature.name, feature.edges[input - 1])
                       : feature.name;
        }
        input -= feature.width();
    }
    return "past rows";
}

std::vector<double> timesOf(const Table& table, const Encoding& encoding) {
    std::vector<double> times(table.rows());
    if (encoding.clock.empty()) {
        std::iota(times.begin(), times.end(), 0);
    }
    for (const Feature& part : encoding.clock) {
        const Values values(table.columns[locate(table, encoding, part, false)], part.type, part.order, {});
        // A row without a date has that of the row above.
        double last = 0;
        for (std::size_t row = 0; row < times.size(); ++row) {
            last = values[row].value_or(last);
            times[row] += last;
        }
    }
    return times;
}

Encoded encode(const Table& table, const Encoding& encoding, Targets targets) {
    if (!encoding.imageShape.empty()) {
        throw InputError("This is a table, but the model was trained on images. Give it images.");
    }
    Encoded encoded;
    Samples& samples = encoded.samples;
    samples.rows = table.rows();
    samples.width =
        encoding.terms.empty() ? encoding.inputCount() : static_cast<unsigned>(encoding.inputs.size());
    samples.targetWidth = static_cast<unsigned>(encoding.targets.size());
    if (std::uint64_t{samples.rows} * samples.width > maxEncodedBytes / sizeof(float)) {
        throw InputError("As inputs, the table would be larger than the limit of " +
                         bytesText(maxEncodedBytes) + ". Leave out columns, or use fewer bins or past rows.");
    }
    samples.floats.resize(std::size_t{samples.rows} * samples.width);
    float* first = samples.floats.data();
    for (const Feature& input : encoding.inputs) {
        encodeFeature(input, table, locate(table, encoding, input, true), first, samples.width,
                      encoded.remarks);
        first += input.width();
    }
    if (targets == Targets::Skipped) {
        remarkOnBlankRows(table, encoded.remarks);
    }
    if (encoding.replicates) {
        samples.replicates = true;
        return encoded;
    }
    const bool seesPastTargets = encoding.window > 0 && !encoding.classifies();
    auto known =
        targets == Targets::Wanted || seesPastTargets ? encodeTargets(table, encoding) : std::vector<float>();
    if (encoding.window > 0) {
        addPastRows(samples, encoding, timesOf(table, encoding), known);
    }
    if (!encoding.terms.empty()) {
        samples = withTerms(samples, encoding.terms);
    }
    if (targets == Targets::Wanted) {
        samples.targets = std::move(known);
        dropRowsWithoutTargets(encoded);
    }
    return encoded;
}

Encoded encode(Images images, const Encoding& encoding, Targets targets) {
    if (encoding.imageShape.empty()) {
        throw InputError(
            "These are images, but the model was trained on a table. Give it a table with the same columns.");
    }
    if (images.shape != encoding.imageShape) {
        throw InputError(fmt::format("Its images are {}, but the model was trained on {}.",
                                     fmt::join(images.shape, "×"), fmt::join(encoding.imageShape, "×")));
    }
    if (encoding.replicates) {
        images.pixels.replicates = true;
        images.pixels.targetWidth = images.pixels.width;
        targets = Targets::Skipped;
    }
    if (targets == Targets::Wanted) {
        Table labels = images.labelTable();
        labels.columns[0].name = encoding.targets.front().name;
        images.pixels.targets = encodeTargets(labels, encoding);
    }
    const Feature& pixel = encoding.inputs.front();
    Encoded encoded{std::move(images.pixels), std::move(images.notes), std::move(images.files)};
    encoded.samples.byteScale = static_cast<float>(1 / pixel.deviation);
    encoded.samples.byteOffset = pixel.encode(0);
    for (float& value : encoded.samples.floats) {
        value = pixel.encode(value);
    }
    if (targets == Targets::Wanted) {
        dropRowsWithoutTargets(encoded);
    }
    return encoded;
}

} // namespace epochscope
