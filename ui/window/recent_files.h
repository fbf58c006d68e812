#pragma once

#include <QStringList>

// What the studio remembers between starts.
namespace epochscope::ui {

/// The newest first, without those that are gone. The latest unsaved work comes before them.
/// They fill a row, of which `placesTaken` are used for something else.
QStringList recentFiles(int placesTaken = 0);
void addRecentFile(const QString& file);

} // namespace epochscope::ui
