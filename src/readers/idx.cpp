#include "readers/idx.h"

#include "network/network.h"

#include <QDir>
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

Column readLabels(const Path& file, std::size_t images) {
    const IdxArray array = readIdxArray(file, [](double) {});
    if (array.bytes.size() + array.floats.size() != images || array.shape.front() != images) {
        throw InputError(
            fmt::format("It has {} labels for {} images. Use the labels file that belongs to them.",
                        array.bytes.size() + array.floats.size(), images));
    }
    Column labels;
    for (const std::uint8_t label : array.bytes) {
        labels.append({}, label);
    }
    for (const float label : array.floats) {
        if (label != std::floor(label) || std::abs(label) > 1e7F) {
            throw InputError(
                fmt::format("Label {} is {}, but labels must be whole numbers of at most seven digits.",
                            labels.size() + 1, label));
        }
        labels.append({}, label);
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

std::optional<IdxFolder> findIdxFiles(const Path& folder) {
    const QDir directory(qString(folder));
    QStringList training;
    QStringList test;
    for (const QString& name : directory.entryList({"*images*"}, QDir::Files, QDir::Name)) {
        QStringList& list =
            name.contains("t10k", Qt::CaseInsensitive) || name.contains("test", Qt::CaseInsensitive)
                ? test
                : training;
        // A packed file beside its unpacked twin is the same set.
        const QFileInfo file(directory, name);
        const bool isOne = name.contains("idx") || name.contains("ubyte") ||
                           (file.isReadable() && isIdx(toPath(file.filePath())));
        if (isOne && !(name.endsWith(".gz") && list.contains(name.chopped(3)))) {
            list << name;
        }
    }
    if (training.isEmpty()) {
        std::swap(training, test);
    }
    if (training.isEmpty()) {
        return std::nullopt;
    }
    if (training.size() > 1 || test.size() > 1) {
        throw InputError(pathText(folder) +
                         ": This folder holds several sets of images. Name the file to train on.");
    }
    return IdxFolder{toPath(directory.filePath(training.front())),
                     test.isEmpty() ? std::nullopt : std::optional(toPath(directory.filePath(test.front())))};
}

} // namespace epochscope
