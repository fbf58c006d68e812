#include "studio/draft.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace epochscope::studio {
namespace {

QDir draftsFolder() {
    const QDir drafts(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                      "/epochscope/open");
    drafts.mkpath(".");
    return drafts;
}

} // namespace

Draft::Draft()
    : m_file(draftsFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      m_lock(m_file + ".lock") {
    m_lock.tryLock();
}

Draft::~Draft() {
    clear();
}

void Draft::write(const Design& design, const Path& project) const {
    writeFile(toPath(m_file), jsonText({{"design", designJson(design)}, {"project", pathText(project)}}));
}

void Draft::clear() const {
    QFile::remove(m_file);
}

std::optional<Draft::Work> Draft::takeLeftOver() {
    constexpr std::uint64_t mostBytes = 16U << 20U;
    for (const QFileInfo& file : draftsFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        // Only the death of its owner frees a lock, not its age.
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock()) {
            const std::string text = readStart(toPath(file.filePath()), mostBytes);
            QFile::remove(file.filePath());
            const Json json = parseJson(text);
            return Work{json.at("design"), toPath(QString::fromStdString(json.at("project")))};
        }
    }
    return std::nullopt;
}

} // namespace epochscope::studio
