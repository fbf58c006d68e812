#include "readers/numpy.h"

#include "network/layer.h"
#include "readers/number_grid.h"
#include "readers/numpy_array.h"

#include <QDir>
#include <QRegularExpression>
#include <fmt/core.h>

namespace epochscope {
namespace {

NumberGrid gridOf(const NumpyArray& array) {
    return {array.rows(), array.width(), [&array, width = array.width()](std::size_t row, std::size_t i) {
                return array.number(row * width + i);
            }};
}

std::vector<Column> labelsOf(const NumpyArray& labels) {
    if (!labels.holdsText()) {
        return targetColumns(gridOf(labels));
    }
    std::vector<Column> columns(1);
    for (std::size_t row = 0; row < labels.rows(); ++row) {
        columns[0].append(labels.text(row * labels.width()));
    }
    return columns;
}

Images imagesOf(const NumpyArray& array) {
    if (array.width() > maxUnits || array.rows() > maxRows) {
        throw InputError(
            fmt::format("There can be at most {} images of at most {} values each.", maxRows, maxUnits));
    }
    Images images;
    images.shape.assign(array.shape().begin() + 1, array.shape().end());
    // PyTorch puts the channels first.
    const unsigned planes =
        images.shape.size() == 3 && images.shape[0] <= 4 && images.shape[2] > 4 ? images.shape[0] : 1;
    if (images.shape.size() == 3 && images.shape[0] == planes && images.shape[2] > 4) {
        std::ranges::rotate(images.shape, images.shape.begin() + 1);
    }
    images.shape.resize(images.shape.size() == 3 && images.shape[2] == 1 ? 2 : images.shape.size());
    Samples& pixels = images.pixels;
    pixels.rows = static_cast<std::uint32_t>(array.rows());
    pixels.width = static_cast<unsigned>(array.width());
    const std::size_t count = array.rows() * array.width();
    array.holdsBytes() ? pixels.bytes.reserve(count) : pixels.floats.reserve(count);
    for (std::size_t first = 0; first < count; first += pixels.width) {
        for (unsigned i = 0; i < pixels.width; ++i) {
            const auto value =
                static_cast<float>(array.number(first + i % planes * (pixels.width / planes) + i / planes));
            if (!std::isfinite(value)) {
                throw InputError(
                    fmt::format("Image {} has a value that is not a finite number. Correct or remove it.",
                                first / pixels.width + 1));
            }
            array.holdsBytes() ? pixels.bytes.push_back(static_cast<std::uint8_t>(value))
                               : pixels.floats.push_back(value);
        }
    }
    return images;
}

RawData dataOf(const NumpyArray& inputs, const std::optional<NumpyArray>& labels, Targets targets) {
    if (inputs.holdsText()) {
        throw InputError("The array of inputs holds text. Save it as a CSV file instead.");
    }
    if (labels && labels->rows() != inputs.rows()) {
        throw InputError(
            fmt::format("There are {} labels for {} samples. Use the labels that belong to them.",
                        labels->rows(), inputs.rows()));
    }
    auto columns = labels ? labelsOf(*labels) : std::vector<Column>();
    if (inputs.shape().size() <= 2) {
        return tableOf(gridOf(inputs), std::move(columns));
    }
    Images images = imagesOf(inputs);
    if (targets == Targets::Wanted && columns.size() != 1) {
        throw InputError("The images need one label each. Save them together, as x and y in an npz file.");
    }
    images.labels = columns.empty() ? Column() : std::move(columns[0]);
    return images;
}

QRegularExpression wordPattern(const char* words) {
    return QRegularExpression(QString("(?<![a-z])(%1)(?![a-z])").arg(words),
                              QRegularExpression::CaseInsensitiveOption);
}

constexpr const char* inputWords = "x|images?|data|features|inputs?";
constexpr const char* labelWords = "y|labels?|targets?";

} // namespace

Found readNpy(const Path& file, const Request& request) {
    const auto arrayIn = [](const Path& path) { return NumpyArray(readBytes(path, maxUnpackedBytes)); };
    const QFileInfo info(qString(file));
    std::optional<NumpyArray> labels;
    for (const QString& name : info.dir().entryList({"*.npy"}, QDir::Files).filter(wordPattern(labelWords))) {
        if (name != info.fileName() && QString(name).replace(wordPattern(labelWords), "*") ==
                                           info.fileName().replace(wordPattern(inputWords), "*")) {
            const Path beside = toPath(info.dir().filePath(name));
            labels = aboutFile(beside, [&] { return arrayIn(beside); });
        }
    }
    return {dataOf(arrayIn(file), labels, request.targets)};
}

Found readNpz(const ZipArchive& archive, const Request& request) {
    const QStringList all = archive.names().filter(QRegularExpression(R"(\.npy$)"));
    const QStringList training = all.filter("train", Qt::CaseInsensitive);
    const QStringList test = all.filter("test", Qt::CaseInsensitive);
    const bool hasTest = !training.isEmpty() && !test.isEmpty();
    const QStringList& names = hasTest && request.wantsTest ? test : (training.isEmpty() ? all : training);
    const QString labels =
        names.filter(wordPattern(labelWords)).value(0, names.size() == 2 ? names[1] : QString());
    const QString inputs =
        names.filter(wordPattern(inputWords))
            .value(0, names.size() <= 2 ? names[names[0] == labels && names.size() == 2 ? 1 : 0] : QString());
    if (inputs.isEmpty()) {
        throw InputError(
            "It is not clear which of its arrays are the inputs. Name them x, and the labels y.");
    }
    const bool hasLabels = !labels.isEmpty() && labels != inputs;
    return {dataOf(NumpyArray(archive.read(inputs)),
                   hasLabels ? std::optional(NumpyArray(archive.read(labels))) : std::nullopt,
                   request.targets),
            hasTest};
}

} // namespace epochscope
