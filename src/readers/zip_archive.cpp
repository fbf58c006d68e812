#include "readers/zip_archive.h"

#include "network/text.h"

#include <QFile>
#include <zip.h>

namespace epochscope {
namespace {

InputError damaged() {
    return InputError(
        "The zip data is cut short, damaged or locked with a password. Save or download the file again.");
}

} // namespace

ZipArchive::ZipArchive(const Path& file)
    : m_archive(zip_open(QFile::encodeName(qString(file)).constData(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!m_archive) {
        throw damaged();
    }
    for (zip_int64_t i = 0; i < zip_get_num_entries(m_archive.get(), 0); ++i) {
        m_names << zip_get_name(m_archive.get(), i, 0);
    }
}

QByteArray ZipArchive::read(const QString& name, std::uint64_t maxBytes) const {
    const std::scoped_lock lock(m_mutex);
    zip_stat_t facts{};
    if (zip_stat(m_archive.get(), name.toUtf8().constData(), 0, &facts) != 0) {
        throw InputError("Its part " + epochscope::quoted(name.toStdString()) +
                         " is missing. Save the file again.");
    }
    if (facts.size > maxBytes) {
        throw InputError(epochscope::quoted(name.toStdString()) + " in it is larger than the limit of " +
                         bytesText(maxBytes) + " once unpacked.");
    }
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> entry(
        zip_fopen_index(m_archive.get(), facts.index, 0), zip_fclose);
    // Asking for a byte more makes libzip reach the end, and test the checksum.
    QByteArray bytes(static_cast<qsizetype>(facts.size) + 1, Qt::Uninitialized);
    if (!entry || zip_fread(entry.get(), bytes.data(), facts.size) != static_cast<zip_int64_t>(facts.size) ||
        zip_fread(entry.get(), &bytes.back(), 1) != 0) {
        throw damaged();
    }
    bytes.chop(1);
    return bytes;
}

} // namespace epochscope
