#pragma once

#include <QStringList>

// What the studio remembers between starts.
namespace epochscope::ui {

/// The newest first, without those that are gone. The latest unsaved work comes before them.
QStringList recentFiles();
void addRecentFile(const QString& file);

} // namespace epochscope::ui
