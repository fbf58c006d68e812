#include "studio/recovery.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace epochscope::studio {
namespace {

QDir folder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/epochscope/unsaved";
}

} // namespace

QString fileNameFor(const QString& title) {
    static const QRegularExpression unfit(R"([\\/:*?"<>|.\s\x00-\x1f]+)");
    return title.left(48).replace(unfit, "-");
}

Path newRecoveryFile(const Design& design, const QString& extension) {
    constexpr int kept = 20;
    QDir unsaved = folder();
    unsaved.mkpath(".");
    for (const QString& old : unsaved.entryList({'*' + extension}, QDir::Files, QDir::Time).mid(kept - 1)) {
        unsaved.remove(old);
    }
    const QString time = QDateTime::currentDateTime().toString("yyyy-MM-dd HH.mm.ss");
    return toPath(
        unsaved.filePath(QString("Unsaved %1 %2 %3%4")
                             .arg(extension == ".json" ? "design" : "run",
                                  fileNameFor(QString::fromStdString(design.title)), time, extension)));
}

Path keepPastedTable(const QString& text) {
    const QDir pasted(QDir::cleanPath(folder().filePath("../pasted")));
    pasted.mkpath(".");
    Path file =
        toPath(pasted.filePath(QDateTime::currentDateTime().toString("'Pasted 'yyyy-MM-dd HH.mm.ss'.txt'")));
    writeFile(file, text.toStdString());
    return file;
}

QStringList recoveryFiles() {
    QStringList files;
    for (const QFileInfo& file :
         folder().entryInfoList({"*.json", "*.epochscope"}, QDir::Files, QDir::Time)) {
        files << file.filePath();
    }
    return files;
}

} // namespace epochscope::studio
