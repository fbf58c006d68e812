#pragma once

#include "readers/files.h"

#include <QStringList>

#include <memory>
#include <mutex>

struct zip;

namespace epochscope {

constexpr std::uint64_t maxUnpackedBytes = 4ULL << 30U;

/// A zip file, from which several threads may read. Failures throw an InputError.
class ZipArchive {
public:
    explicit ZipArchive(const Path& file);

    [[nodiscard]] const QStringList& names() const { return m_names; }
    [[nodiscard]] bool contains(const QString& name) const { return m_names.contains(name); }
    [[nodiscard]] QByteArray read(const QString& name, std::uint64_t maxBytes = maxUnpackedBytes) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> m_archive;
    QStringList m_names;
    mutable std::mutex m_mutex;
};

} // namespace epochscope
