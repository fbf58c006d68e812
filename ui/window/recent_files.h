#pragma once

#include <QStringList>

// What the studio remembers between starts.
namespace epochscope::ui {

/// The newest first, without those that are gone. Work that was left unsaved comes before them.
QStringList recentFiles();
void addRecentFile(const QString& file);

/// Where the last edited design and the last long run are kept if they were never saved.
QString unsavedDesignFile();
QString unsavedRunFile();

} // namespace epochscope::ui
