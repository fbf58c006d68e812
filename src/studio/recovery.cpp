#include "studio/recovery.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <atomic>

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
    constexpr int mostFiles = 200;
    constexpr qint64 mostBytes = 4LL << 30U;
    QDir unsaved = folder();
    unsaved.mkpath(".");
    qint64 bytes = 0;
    const QDateTime recent = QDateTime::currentDateTime().addDays(-30);
    for (int count = 0;
         const QFileInfo& old : unsaved.entryInfoList({'*' + extension}, QDir::Files, QDir::Time)) {
        bytes += old.size();
        if ((++count >= mostFiles || bytes > mostBytes) && old.lastModified() < recent) {
            unsaved.remove(old.fileName());
        }
    }
    static std::atomic<qint64> last = 0;
    // No two get the same second, even before either is written.
    const qint64 now = last = std::max(last + 1, QDateTime::currentSecsSinceEpoch());
    return toPath(unsaved.filePath(
        QString("Unsaved %1 %2 %3%4")
            .arg(extension == ".json" ? "design" : "runs", fileNameFor(QString::fromStdString(design.title)),
                 QDateTime::fromSecsSinceEpoch(now).toString("yyyy-MM-dd HH.mm.ss"), extension)));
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
