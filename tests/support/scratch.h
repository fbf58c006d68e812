#pragma once

#include "readers/files.h"

#include <QTemporaryDir>
#include <gmock/gmock.h>

namespace epochscope::test {

/// A folder that lasts as long as the test.
class Scratch {
public:
    [[nodiscard]] Path operator/(const std::string& name) const {
        return toPath(m_folder.filePath(QString::fromStdString(name)));
    }
    Path write(const std::string& name, std::string_view content) const;

private:
    QTemporaryDir m_folder;
};

std::string contentOf(const Path& file);

/// A file of the source tree.
Path sourceFile(const std::string& name);

/// An IDX file whose header says `shape`, whatever `data` holds.
std::string idxBytes(char type, const std::vector<std::uint32_t>& shape, std::string_view data);

/// Sixty images of 6 × 6 with a bright row or a bright column, and their labels. Returns the images' file.
Path writeTinyImages(const Scratch& scratch);

/// A table of `rows` rows with the header "a,b,kind", whose class is "high" where a + b > 0.
std::string twoClassCsv(int rows);

/// Matches a callable that throws an InputError whose message has `words` in it.
inline auto isRefused(const std::string& words) {
    return ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(words));
}

inline void ignoreProgress(double) {}

} // namespace epochscope::test
