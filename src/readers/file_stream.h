#pragma once

#include "readers/files.h"

#include <QFile>
#include <zlib.h>

#include <memory>

namespace epochscope {

/// Reads a plain file as it is, and a gzipped one unpacked.
class FileStream {
public:
    explicit FileStream(const Path& file)
        : m_file(gzopen(QFile::encodeName(qString(file)).constData(), "rb"), gzclose) {
        if (!m_file) {
            throw InputError("The file cannot be opened. Check its permissions.");
        }
    }

    /// Fewer than `count` at the end of the file, or where it is damaged.
    std::size_t read(void* to, std::size_t count) { return gzfread(to, 1, count, m_file.get()); }
    bool isPacked() { return gzdirect(m_file.get()) == 0; }

    /// Throws an InputError if what was read is damaged.
    void expectIntact() {
        int status = Z_OK;
        gzerror(m_file.get(), &status);
        if (status != Z_OK) {
            throw InputError("The gzip data is cut short or damaged. Download or pack the file again.");
        }
    }

private:
    std::unique_ptr<gzFile_s, decltype(&gzclose)> m_file;
};

} // namespace epochscope
