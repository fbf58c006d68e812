#include "readers/idx.h"

#include "network/network.h"
#include "network/text.h"

#include <QDir>
#include <QImage>
#include <QRegularExpression>
#include <fmt/core.h>

#include <cmath>

namespace epochscope {
namespace {

/// For "train-images-idx3-ubyte.gz", the file beside it that starts with "train-labels".
Path labelsBeside(const Path& images) {
    const QFileInfo info(qString(images));
    const qsizetype word = info.fileName().lastIndexOf("images", -1, Qt::CaseInsensitive);
    if (word < 0) {
        throw InputError("Its labels cannot be found, because its name lacks the word \"images\". Name the "
                         "pair like train-images.idx and train-labels.idx.");
    }
    const QString start = info.fileName().left(word) + "labels";
    const QString rest = info.fileName().mid(word + 6).replace("idx3", "idx1");
    QStringList matches = info.dir()
                              .entryList(QDir::Files, QDir::Name)
                              .filter(QRegularExpression("^" + QRegularExpression::escape(start),
                                                         QRegularExpression::CaseInsensitiveOption));
    if (matches.contains(start + rest)) {
        matches = QStringList{start + rest};
    }
    if (matches.isEmpty()) {
        throw InputError("Its labels are missing. Put " + (start + rest).toStdString() + " beside it.");
    }
    return toPath(info.dir().filePath(matches.front()));
}

std::vector<int> readLabels(const Path& file, std::size_t images) {
    const IdxArray array = readIdxArray(file, [](double) {});
    if (array.bytes.size() + array.floats.size() != images || array.shape.front() != images) {
        throw InputError(
            fmt::format("It has {} labels for {} images. Use the labels file that belongs to them.",
                        array.bytes.size() + array.floats.size(), images));
    }
    std::vector<int> labels(array.bytes.begin(), array.bytes.end());
    for (const float label : array.floats) {
        if (label != std::floor(label) || std::abs(label) > 1e7F) {
            throw InputError(
                fmt::format("Label {} is {}, but labels must be whole numbers of at most seven digits.",
                            labels.size() + 1, label));
        }
        labels.push_back(static_cast<int>(label));
    }
    return labels;
}

Images imagesOf(IdxArray array) {
    if (array.shape.size() < 2) {
        throw InputError("This IDX file holds labels. Give the images file beside it, or their folder.");
    }
    const std::size_t width = (array.bytes.size() + array.floats.size()) / array.shape.front();
    if (array.shape.front() > maxRows || width > maxUnits) {
        throw InputError(
            fmt::format("There can be at most {} images of at most {} values each.", maxRows, maxUnits));
    }
    Images images;
    images.shape.assign(array.shape.begin() + 1, array.shape.end());
    images.pixels.rows = array.shape.front();
    images.pixels.width = static_cast<unsigned>(width);
    images.pixels.bytes = std::move(array.bytes);
    images.pixels.floats = std::move(array.floats);
    return images;
}

} // namespace

Images readIdxImages(const Path& file, Targets targets, const Progress& progress) {
    Images images = aboutFile(file, [&] { return imagesOf(readIdxArray(file, progress)); });
    if (targets == Targets::Wanted) {
        const Path labels = aboutFile(file, [&] { return labelsBeside(file); });
        images.labels = aboutFile(labels, [&] { return readLabels(labels, images.pixels.rows); });
    }
    return images;
}

IdxFolder findIdxFiles(const Path& folder) {
    const QDir directory(qString(folder));
    QStringList training;
    QStringList test;
    for (const QString& name : directory.entryList({"*images*"}, QDir::Files, QDir::Name)) {
        QStringList& list =
            name.contains("t10k", Qt::CaseInsensitive) || name.contains("test", Qt::CaseInsensitive)
                ? test
                : training;
        // A packed file beside its unpacked twin is the same set.
        if (!(name.endsWith(".gz") && list.contains(name.chopped(3)))) {
            list << name;
        }
    }
    if (training.isEmpty()) {
        std::swap(training, test);
    }
    if (training.size() != 1 || test.size() > 1) {
        throw InputError(pathText(folder) +
                         (training.isEmpty()
                              ? ": This folder has no IDX images file, such as train-images-idx3-ubyte.gz. "
                                "Give a table or an IDX file."
                              : ": This folder holds several sets of images. Name the file to train on."));
    }
    return {toPath(directory.filePath(training.front())),
            test.isEmpty() ? std::nullopt : std::optional(toPath(directory.filePath(test.front())))};
}

void resizeImages(Images& images, unsigned side) {
    Samples& pixels = images.pixels;
    if (images.shape.size() != 2 || pixels.bytes.empty()) {
        throw InputError("Only grey images of bytes can be scaled. Set image-size to 0.", "image-size");
    }
    if (std::uint64_t{pixels.rows} * side * side > maxIdxBytes) {
        throw InputError("At this size the images would be larger than the limit of " +
                             bytesText(maxIdxBytes) + ". Choose a smaller one.",
                         "image-size");
    }
    const auto height = static_cast<int>(images.shape[0]);
    const auto width = static_cast<int>(images.shape[1]);
    const auto size = static_cast<int>(side);
    std::vector<std::uint8_t> resized;
    resized.reserve(std::size_t{pixels.rows} * side * side);
    for (std::size_t row = 0; row < pixels.rows; ++row) {
        const QImage scaled =
            QImage(&pixels.bytes[row * pixels.width], width, height, width, QImage::Format_Grayscale8)
                .scaled(size, size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                .convertToFormat(QImage::Format_RGB32);
        for (const QRgb pixel :
             std::span(reinterpret_cast<const QRgb*>(scaled.constBits()), std::size_t{side} * side)) {
            resized.push_back(static_cast<std::uint8_t>(qRed(pixel)));
        }
    }
    images.shape = {side, side};
    pixels.width = side * side;
    pixels.bytes = std::move(resized);
}

} // namespace epochscope
