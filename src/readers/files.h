#pragma once

#include "network/input_error.h"

#include <QString>

#include <filesystem>
#include <functional>

namespace epochscope {

using Path = std::filesystem::path;

inline QString qString(const Path& path) {
    return QString::fromStdU16String(path.u16string());
}
inline Path toPath(const QString& text) {
    return text.toStdU16String();
}
inline std::string pathText(const Path& path) {
    return qString(path).toStdString();
}

/// Told how much of a long job is done, from 0 to 1. It may throw to cancel the job.
using Progress = std::function<void(double)>;

/// Runs `work`, and puts the file's name before any complaint about it.
template <class Work> auto aboutFile(const Path& file, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(pathText(file) + ": " + error.what(), error.field());
    }
}

/// Throws an InputError unless `file` is a file with something in it.
void expectContent(const Path& file);

/// The first bytes of a file, or all of them. A gzipped one is unpacked.
std::string readStart(const Path& file, std::size_t bytes);
QByteArray readBytes(const Path& file, std::uint64_t maxBytes);

/// Text in any common encoding, as UTF-8. Throws an InputError if it is no text.
QByteArray decodeText(QByteArray bytes);

inline std::string_view viewOf(const QByteArray& bytes) {
    return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

inline std::string readTextFile(const Path& file, std::uint64_t maxBytes) {
    return decodeText(readBytes(file, maxBytes)).toStdString();
}

/// Replaces `file` whole or not at all. Throws a std::runtime_error that names it.
void writeFile(const Path& file, std::string_view content);

} // namespace epochscope
