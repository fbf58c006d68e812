#pragma once

#include "project/design.h"

#include <QStringList>

// Work that was dropped without being saved is kept in a folder of its own, so that nobody has to
// be asked whether to save.
namespace epochscope::studio {

/// A new file's name for `design` or its runs. Beyond 200 files of that kind or 4 GB, those over 30 days old
/// make way.
Path newRecoveryFile(const Design& design, const QString& extension);

/// The newest first.
QStringList recoveryFiles();

/// `title` without what a file's name cannot hold.
QString fileNameFor(const QString& title);

/// Keeps pasted cells as a file, so that a design can name them. Throws if it cannot be written.
Path keepPastedTable(const QString& text);

} // namespace epochscope::studio
