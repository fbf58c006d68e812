#include "samples/encoding.h"

#include "network/input_error.h"
#include "network/text.h"
#include "samples/class_index.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace epochscope {
namespace {

/// Where each of `features` is in a table that may not be the training table.
std::vector<std::size_t> locate(const Table& table, const Encoding& encoding,
                                const std::vector<Feature>& features) {
    const bool byName = table.hasHeader && encoding.named;
    const bool onlyInputs = table.columns.size() == encoding.inputs.size() && &features == &encoding.inputs;
    if (!byName && !onlyInputs && table.columns.size() != encoding.tableColumns) {
        throw InputError(fmt::format("It has {} columns, but the model was trained on {}, of which {} are "
                                     "inputs. Give it the same columns in the same order.",
                                     table.columns.size(), encoding.tableColumns, encoding.inputs.size()));
    }
    std::vector<std::size_t> places;
    for (const Feature& feature : features) {
        if (!byName) {
            places.push_back(onlyInputs ? places.size() : feature.position);
        } else if (feature.position < table.columns.size() &&
                   table.columns[feature.position].name == feature.name) {
            places.push_back(feature.position);
        } else if (const auto found = table.find(feature.name)) {
            places.push_back(*found);
        } else {
            throw InputError(fmt::format("The column {} is missing. The file has {}.",
                                         epochscope::quoted(feature.name), table.listNames()));
        }
    }
    return places;
}

std::vector<float> encodeNumbers(const Table& table, const Encoding& encoding,
                                 const std::vector<Feature>& features) {
    const auto places = locate(table, encoding, features);
    std::vector<float> values;
    values.reserve(table.rows() * features.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t i = 0; i < features.size(); ++i) {
            values.push_back(features[i].encode(table.requireNumber(row, places[i])));
            if (!std::isfinite(values.back())) {
                throw InputError(table.place(row, places[i]) +
                                 " is too large beside the training values. Correct it, or remove the row.");
            }
        }
    }
    return values;
}

InputError unknownClass(const std::string& place, std::string_view label) {
    return InputError(fmt::format(
        "{} has the class {}, which the training data does not have. Correct it, or remove the sample.",
        place, epochscope::quoted(label)));
}

std::vector<float> encodeLabels(const Table& table, const Encoding& encoding) {
    const std::size_t place = locate(table, encoding, encoding.targets).front();
    const Column& column = table.columns[place];
    const ClassIndex index(encoding.classes);
    std::vector<float> labels;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto label = index.find(column.text(row), column.number(row));
        if (!label) {
            throw unknownClass(table.place(row, place), column.text(row));
        }
        labels.push_back(static_cast<float>(*label));
    }
    return labels;
}

} // namespace

Shape Encoding::inputShape() const {
    if (imageShape.size() != 2 && imageShape.size() != 3) {
        return {inputCount()};
    }
    return {imageShape.size() == 3 ? imageShape[2] : 1, imageShape[0], imageShape[1]};
}

unsigned Encoding::inputCount() const {
    return imageShape.empty() ? static_cast<unsigned>(inputs.size())
                              : std::accumulate(imageShape.begin(), imageShape.end(), 1U, std::multiplies{});
}

Samples encode(const Table& table, const Encoding& encoding, Targets targets) {
    if (!encoding.imageShape.empty()) {
        throw InputError("This is a table, but the model was trained on images. Give it an IDX images file.");
    }
    Samples samples;
    samples.rows = table.rows();
    samples.width = encoding.inputCount();
    samples.floats = encodeNumbers(table, encoding, encoding.inputs);
    samples.targetWidth = static_cast<unsigned>(encoding.targets.size());
    if (targets == Targets::Wanted) {
        samples.targets = encoding.classifies() ? encodeLabels(table, encoding)
                                                : encodeNumbers(table, encoding, encoding.targets);
    }
    return samples;
}

Samples encode(Images images, const Encoding& encoding, Targets targets) {
    if (encoding.imageShape.empty()) {
        throw InputError(
            "These are images, but the model was trained on a table. Give it a table with the same columns.");
    }
    if (images.shape != encoding.imageShape) {
        throw InputError(fmt::format("Its images are {}, but the model was trained on {}.",
                                     fmt::join(images.shape, "×"), fmt::join(encoding.imageShape, "×")));
    }
    const Feature& pixel = encoding.inputs.front();
    Samples samples = std::move(images.pixels);
    samples.byteScale = static_cast<float>(1 / pixel.deviation);
    samples.byteOffset = pixel.encode(0);
    for (float& value : samples.floats) {
        value = pixel.encode(value);
    }
    if (targets == Targets::Wanted) {
        const ClassIndex index(encoding.classes);
        for (const int label : images.labels) {
            const auto found = index.find({}, label);
            if (!found) {
                throw unknownClass(fmt::format("Image {}", samples.targets.size() + 1),
                                   fmt::to_string(label));
            }
            samples.targets.push_back(static_cast<float>(*found));
        }
    }
    return samples;
}

} // namespace epochscope
