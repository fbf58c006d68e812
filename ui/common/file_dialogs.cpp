#include "common/file_dialogs.h"

#include "readers/files.h"
#include "studio/recovery.h"

#include <QBuffer>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QSettings>
#include <QSvgGenerator>

namespace epochscope::ui {
namespace {

constexpr const char* folderKey = "folder";

QString run(QFileDialog& dialog, const QString& name) {
    dialog.setDirectory(QSettings().value(folderKey, QDir::currentPath()).toString());
    dialog.selectFile(name);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    const QString file = dialog.selectedFiles().front();
    QSettings().setValue(folderKey, QFileInfo(file).absolutePath());
    return file;
}

} // namespace

QString askOpenFile(QWidget* parent, const QString& title) {
    QFileDialog dialog(parent, title);
    dialog.setFileMode(QFileDialog::ExistingFile);
    return run(dialog, {});
}

QString askOpenFolder(QWidget* parent) {
    QFileDialog dialog(parent, QObject::tr("Open a folder of images"));
    dialog.setFileMode(QFileDialog::Directory);
    return run(dialog, {});
}

QString droppedFile(const QDropEvent& event) {
    return event.mimeData()->urls().value(0).toLocalFile();
}

QString askSaveFile(QWidget* parent, const QString& title, const QString& name, const QString& suffix,
                    const QString& kind, bool adds) {
    QFileDialog dialog(parent, title, {},
                       suffix.isEmpty() ? QString() : QString("%1 (*.%2)").arg(kind, suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (suffix.isEmpty()) {
        dialog.setLabelText(QFileDialog::FileName, QObject::tr("New folder:"));
    }
    dialog.setOption(QFileDialog::DontConfirmOverwrite, adds);
    return run(dialog, studio::fileNameFor(name) + (suffix.isEmpty() ? "" : ".") + suffix);
}

void savePicture(QWidget& widget, const QString& file) {
    QBuffer picture;
    if (file.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&picture);
        svg.setSize(widget.size());
        svg.setViewBox(widget.rect());
        svg.setResolution(widget.logicalDpiY());
        widget.render(&svg);
    } else {
        widget.grab().save(&picture, "PNG");
    }
    writeFile(toPath(file), viewOf(picture.data()));
}

} // namespace epochscope::ui
