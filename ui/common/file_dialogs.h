#pragma once

#include <QWidget>

// They start in the folder last used, and return nothing if the user cancels.
namespace epochscope::ui {

QString askOpenFile(QWidget* parent, const QString& title);
QString askOpenFolder(QWidget* parent);
/// The first local file or folder that is being dropped, if any.
QString droppedFile(const QDropEvent& event);

/// Without a suffix it asks for a new folder. `adds` is for a file that is added to, so that nobody is asked
/// about replacing it.
QString askSaveFile(QWidget* parent, const QString& title, const QString& name, const QString& suffix,
                    const QString& kind, bool adds = false);

/// As SVG if the name says so, else as PNG. Throws a std::runtime_error that names the file.
void savePicture(QWidget& widget, const QString& file);

} // namespace epochscope::ui
