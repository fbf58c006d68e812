#include "readers/cifar.h"

#include "readers/idx_file.h"

#include <QDir>
#include <QRegularExpression>

namespace epochscope {
namespace {

constexpr unsigned side = 32;
constexpr unsigned plane = side * side;
constexpr unsigned imageBytes = 3 * plane;

/// From the list that comes with the files, if it is there.
QStringList classNames(const QDir& folder, unsigned labelBytes) {
    const QString file = folder.filePath(labelBytes == 1 ? "batches.meta.txt" : "fine_label_names.txt");
    return QFile::exists(file)
               ? QString::fromStdString(readTextFile(toPath(file), 1U << 16U)).simplified().split(' ')
               : QStringList();
}

void addBatch(const Path& file, Images& images) {
    const QByteArray content = readBytes(file, maxIdxBytes);
    const std::string_view bytes = viewOf(content);
    // CIFAR-100 has a coarse label before the fine one.
    const unsigned labelBytes = bytes.size() % (imageBytes + 1) == 0 ? 1 : 2;
    if (bytes.size() % (imageBytes + labelBytes) != 0) {
        throw InputError(
            "This is not a whole CIFAR batch, whose records have 3,073 or 3,074 bytes. Download it again.");
    }
    const QStringList names = classNames(QFileInfo(qString(file)).dir(), labelBytes);
    for (std::size_t at = labelBytes; at < bytes.size();
         at += imageBytes + labelBytes, ++images.pixels.rows) {
        const auto label = static_cast<std::uint8_t>(bytes[at - 1]);
        images.labels.append(names.value(label).toStdString(),
                             label < names.size() ? NAN : static_cast<double>(label));
        for (unsigned i = 0; i < imageBytes; ++i) {
            images.pixels.bytes.push_back(static_cast<std::uint8_t>(bytes[at + i % 3 * plane + i / 3]));
        }
    }
}

} // namespace

std::optional<Found> readCifar(const Path& source, const Request& request) {
    const QFileInfo info(qString(source));
    const QDir folder(info.isDir() ? info.filePath() : info.path());
    QStringList names =
        info.isDir() ? folder.entryList({"data_batch_*.bin", "train.bin"}, QDir::Files, QDir::Name)
                     : QStringList{info.fileName()}.filter(
                           QRegularExpression(R"(\.bin(\.gz)?$)", QRegularExpression::CaseInsensitiveOption));
    if (folder.exists("batches.meta") && (info.isDir() ? names.isEmpty() : info.suffix().isEmpty())) {
        throw InputError(pathText(source) + ": This is CIFAR's Python edition, whose files only Python can "
                                            "read. Download the binary edition.");
    }
    if (names.isEmpty()) {
        return std::nullopt;
    }
    const QStringList test =
        info.isDir() ? folder.entryList({"test_batch.bin", "test.bin"}, QDir::Files) : QStringList();
    names = request.wantsTest && !test.isEmpty() ? test : names;
    Images images;
    images.shape = {side, side, 3};
    images.pixels.width = imageBytes;
    for (qsizetype i = 0; i < names.size(); ++i) {
        const Path file = toPath(folder.filePath(names[i]));
        aboutFile(file, [&] { addBatch(file, images); });
        request.progress(static_cast<double>(i + 1) / static_cast<double>(names.size()));
    }
    return Found{std::move(images), !test.isEmpty()};
}

} // namespace epochscope
