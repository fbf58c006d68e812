#include "window/recent_files.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace epochscope::ui {
namespace {

constexpr const char* recentKey = "recent";
constexpr int mostShown = 6;

QString inDataFolder(const QString& name) {
    return QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).filePath(name);
}

} // namespace

QStringList recentFiles() {
    QStringList files =
        QStringList{unsavedRunFile(), unsavedDesignFile()} + QSettings().value(recentKey).toStringList();
    files.removeDuplicates();
    files.removeIf([](const QString& file) { return !QFileInfo::exists(file); });
    return files.mid(0, mostShown);
}

void addRecentFile(const QString& file) {
    QStringList files =
        QStringList{QFileInfo(file).absoluteFilePath()} + QSettings().value(recentKey).toStringList();
    files.removeDuplicates();
    QSettings().setValue(recentKey, files.mid(0, mostShown));
}

QString unsavedDesignFile() {
    return inDataFolder("Unsaved design.json");
}

QString unsavedRunFile() {
    return inDataFolder("Unsaved run.epochscope");
}

} // namespace epochscope::ui
