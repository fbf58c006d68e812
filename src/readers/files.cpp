#include "readers/files.h"

#include "network/text.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QTextStream>

namespace epochscope {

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

std::string readTextFile(const Path& file, std::uint64_t maxBytes) {
    expectContent(file);
    QFile device(file);
    if (!device.open(QIODevice::ReadOnly)) {
        throw InputError("The file cannot be opened: " + device.errorString().toStdString());
    }
    if (static_cast<std::uint64_t>(device.size()) > maxBytes) {
        throw InputError("The file is larger than the limit of " + bytesText(maxBytes) + ".");
    }
    std::string text;
    text.reserve(device.size());
    for (QTextStream stream(&device); !stream.atEnd();) {
        QString piece = stream.read(1 << 16);
        piece += !piece.isEmpty() && piece.back().isHighSurrogate() ? stream.read(1) : QString();
        if (piece.contains(QChar::Null) || piece.contains(QChar::ReplacementCharacter)) {
            throw InputError("This is not UTF-8 text. If it is a spreadsheet, save it as \"CSV UTF-8\"; if "
                             "it is packed, unpack it.");
        }
        text += piece.toStdString();
    }
    return text;
}

void writeFile(const Path& file, std::string_view content) {
    QSaveFile device(qString(file));
    if (!device.open(QIODevice::WriteOnly) ||
        device.write(content.data(), static_cast<qint64>(content.size())) < 0 || !device.commit()) {
        throw std::runtime_error(pathText(file) + " cannot be saved: " + device.errorString().toStdString());
    }
}

} // namespace epochscope
