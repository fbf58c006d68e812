#include "readers/files.h"

#include "network/text.h"
#include "readers/file_stream.h"
#include "samples/parallel.h"

#include <QFileInfo>
#include <QSaveFile>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

namespace epochscope {
namespace {

/// On all cores, since filling fresh memory takes longer than a fast disk does.
QByteArray readWhole(const Path& file, qint64 size) {
    constexpr qint64 piece = 8 << 20;
    QByteArray bytes(size, Qt::Uninitialized);
    inParallel((size + piece - 1) / piece, [&, start = bytes.data()](qint64 index) {
        QFile device(file);
        const qint64 length = std::min(piece, size - index * piece);
        if (!device.open(QIODevice::ReadOnly) || !device.seek(index * piece) ||
            device.read(start + index * piece, length) != length) {
            throw InputError("The file could not be read to its end. If it is being saved, try again.");
        }
    });
    return bytes;
}

} // namespace

void expectContent(const Path& file) {
    const QFileInfo info(qString(file));
    if (!info.exists()) {
        throw InputError("There is no such file. Check the name and the folder.");
    }
    if (!info.isFile()) {
        throw InputError("This is not a plain file. Give the name of one.");
    }
    if (!info.isReadable()) {
        throw InputError("You are not allowed to read this file. Check its permissions.");
    }
    if (info.size() == 0) {
        throw InputError("The file is empty. Save or download it again.");
    }
}

std::string readStart(const Path& file, std::size_t bytes) {
    std::string start(bytes, '\0');
    start.resize(FileStream(file).read(start.data(), bytes));
    return start;
}

QByteArray readBytes(const Path& file, std::uint64_t maxBytes) {
    expectContent(file);
    const auto expectWithinLimit = [&](std::uint64_t size) {
        if (size > maxBytes) {
            throw InputError("The file is larger than the limit of " + bytesText(maxBytes) + ".");
        }
    };
    const QFileInfo info(qString(file));
    expectWithinLimit(info.size());
    if (!info.isNativePath() || !FileStream(file).isPacked()) {
        return readWhole(file, info.size());
    }
    // Unpacked once to count, so that a refusal takes no memory.
    FileStream counted(file);
    std::string piece(1U << 20U, '\0');
    std::uint64_t size = 0;
    for (std::size_t more = 1; more > 0; size += more) {
        more = counted.read(piece.data(), piece.size());
        expectWithinLimit(size + more);
    }
    counted.expectIntact();
    QByteArray bytes(static_cast<qsizetype>(size), Qt::Uninitialized);
    bytes.resize(static_cast<qsizetype>(FileStream(file).read(bytes.data(), size)));
    return bytes;
}

QByteArray decodeText(QByteArray bytes) {
    const QByteArrayView view(bytes);
    if (!view.isValidUtf8() || view.contains('\0')) {
        // Nothing in the first bytes may differ from ASCII.
        const auto odd = std::ranges::find_if(view, [](char c) { return c <= 0; }) - view.begin();
        const QByteArrayView sample =
            view.sliced(odd < 4096 ? 0 : odd - 2048)
                .first(std::min<qsizetype>(view.size() - (odd < 4096 ? 0 : odd - 2048), 1 << 16));
        UErrorCode status = U_ZERO_ERROR;
        const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
        ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
        const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
        // A table has too few words to be sure of a language, and then Western Windows is the best bet.
        const bool isSure = match != nullptr && ucsdet_getConfidence(match, &status) >= 50;
        std::string text;
        icu::UnicodeString(bytes.data(), static_cast<int>(bytes.size()),
                           isSure ? ucsdet_getName(match, &status) : "windows-1252")
            .toUTF8String(text);
        if (text.find('\0') != std::string::npos) {
            throw InputError(
                "This is neither text nor a format that EpochScope reads. Save it as CSV or xlsx.");
        }
        bytes = QByteArray::fromStdString(text);
    }
    bytes.remove(0, bytes.startsWith("\ufeff") ? 3 : 0);
    return bytes;
}

void writeFile(const Path& file, std::string_view content) {
    // QSaveFile would put a plain file in the place of a pipe or a device.
    if (std::error_code unknown; is_other(file, unknown)) {
        throw InputError(pathText(file) + " is a pipe or a device. Name a plain file.");
    }
    QSaveFile device(qString(file));
    if (!device.open(QIODevice::WriteOnly) ||
        device.write(content.data(), static_cast<qint64>(content.size())) < 0 || !device.commit()) {
        throw std::runtime_error(pathText(file) + " cannot be saved: " + device.errorString().toStdString());
    }
}

} // namespace epochscope
