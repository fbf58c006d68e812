#include "window/recent_files.h"

#include "studio/recovery.h"

#include <QFileInfo>
#include <QSettings>

namespace epochscope::ui {
namespace {

constexpr const char* recentKey = "recent";
constexpr int mostShown = 6;

} // namespace

QStringList recentFiles(int placesTaken) {
    QStringList files =
        studio::recoveryFiles().mid(0, mostShown / 2) + QSettings().value(recentKey).toStringList();
    files.removeDuplicates();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files.mid(0, mostShown - placesTaken);
}

void addRecentFile(const QString& file) {
    QStringList files =
        QStringList{QFileInfo(file).absoluteFilePath()} + QSettings().value(recentKey).toStringList();
    files.removeDuplicates();
    QSettings().setValue(recentKey, files.mid(0, mostShown));
}

} // namespace epochscope::ui
