#include "readers/image_sets.h"

#include "readers/image_decoding.h"
#include "readers/image_files.h"
#include "readers/number_format.h"

#include <QDateTime>
#include <QDirIterator>
#include <QRegularExpression>

namespace epochscope {
namespace {

QByteArray stampOf(const QFileInfo& file) {
    return QString("%1 %2 %3\n")
        .arg(file.absoluteFilePath(), QString::number(file.size()),
             QString::number(file.lastModified().toMSecsSinceEpoch()))
        .toUtf8();
}

ImageFiles filesIn(const QDir& folder, const QStringList& names) {
    ImageFiles files{names,
                     [folder = folder.absolutePath()](const QString& name) {
                         QFile file(QDir(folder).filePath(name));
                         if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
                             throw InputError("There is no such file, or you are not allowed to read it.");
                         }
                         // What is larger is no image, but perhaps a film among them.
                         return static_cast<std::uint64_t>(file.size()) > maxImageFileBytes ? QByteArray()
                                                                                            : file.readAll();
                     },
                     {}};
    for (const QString& name : names) {
        files.stamp += stampOf(QFileInfo(folder, name));
    }
    return files;
}

/// The names of a set's images, and the folders that they all lie in.
struct Listing {
    QStringList names;
    QString root = {};
    bool hasTest = false;

    /// Skips what is hidden, and goes into a lone folder or into that of the wanted part.
    Listing(QStringList all, const Request& request) : names(std::move(all)) {
        static const QRegularExpression hidden(R"((^|/)(\.|__MACOSX/|@eaDir/)|/$)");
        names.removeIf([](const QString& name) { return name.contains(hidden); });
        names.sort();
        for (QString next = "."; !next.isEmpty();) {
            const QStringList folders = foldersInRoot();
            const auto named = [&](const char* words) {
                return folders
                    .filter(QRegularExpression(QString("^(%1)$").arg(words),
                                               QRegularExpression::CaseInsensitiveOption))
                    .value(0);
            };
            const QString training = named("train|training");
            const QString test =
                named("test|testing").isEmpty() ? named("val|valid|validation") : named("test|testing");
            hasTest = hasTest || (!training.isEmpty() && !test.isEmpty());
            next = training.isEmpty() || test.isEmpty() ? QString() : (request.wantsTest ? test : training);
            next = folders.size() == 1 && hasFoldersIn(root + folders[0] + '/') ? folders[0] : next;
            root += next.isEmpty() ? "" : next + '/';
        }
        // What lies beside the classes' folders has no class.
        const bool needsClass = request.targets == Targets::Wanted;
        names.removeIf([&](const QString& name) {
            return !name.startsWith(root) || (needsClass && classOf(name).isEmpty());
        });
        if (names.isEmpty()) {
            throw InputError("There are no folders of images in it. Put the images of each class in a folder "
                             "of its name.");
        }
    }

    [[nodiscard]] QString classOf(const QString& name) const {
        const qsizetype end = name.indexOf('/', root.size());
        return end < 0 || !name.startsWith(root) ? QString() : name.mid(root.size(), end - root.size());
    }

    [[nodiscard]] Found labelled(Images images, const Request& request) const {
        for (const std::string& name :
             request.targets == Targets::Wanted ? images.files : std::vector<std::string>()) {
            const std::string label =
                classOf(QString::fromStdString(name)).normalized(QString::NormalizationForm_C).toStdString();
            images.labels.append(label, NumberFormat().readOrNan(label));
        }
        return {std::move(images), hasTest};
    }

private:
    [[nodiscard]] QStringList foldersInRoot() const {
        QStringList folders;
        for (const QString& name : names) {
            if (const QString folder = classOf(name);
                !folder.isEmpty() && (folders.isEmpty() || folders.back() != folder)) {
                folders << folder;
            }
        }
        return folders;
    }

    [[nodiscard]] bool hasFoldersIn(const QString& folder) const {
        return std::ranges::any_of(names, [&](const QString& name) {
            return name.startsWith(folder) && name.indexOf('/', folder.size()) >= 0;
        });
    }
};

/// The folder, beside the table or one below, in which a column's first cell names an image.
std::optional<QDir> folderOfImages(const Column& column, const QDir& beside) {
    const QString name = QString::fromStdString(column.text(0)).replace('\\', '/');
    for (const QString& folder : isNamedLikeAnImage(name)
                                     ? QStringList{"."} + beside.entryList(QDir::Dirs | QDir::NoDotAndDotDot)
                                     : QStringList()) {
        if (QDir found(beside.filePath(folder)); found.exists(name)) {
            return found;
        }
    }
    return std::nullopt;
}

} // namespace

Found readImageFolder(const Path& folder, const Request& request) {
    constexpr qsizetype maxFiles = 5'000'000;
    const QDir root(qString(folder));
    QStringList all;
    for (QDirIterator walk(root.path(), QDir::Files,
                           QDirIterator::Subdirectories | QDirIterator::FollowSymlinks);
         walk.hasNext();) {
        all << root.relativeFilePath(walk.nextFileInfo().absoluteFilePath());
        if (all.size() > maxFiles) {
            throw InputError("It holds more than five million files, which is the limit.");
        }
        if (all.size() % 1024 == 0) {
            request.progress(0);
        }
    }
    const Listing listing(std::move(all), request);
    return listing.labelled(loadImageFiles(filesIn(root, listing.names), request), request);
}

Found readImageZip(const ZipArchive& archive, const Path& file, const Request& request) {
    const Listing listing(archive.names(), request);
    const ImageFiles files{listing.names,
                           [&](const QString& name) { return archive.read(name, maxImageFileBytes); },
                           stampOf(QFileInfo(qString(file)))};
    return listing.labelled(loadImageFiles(files, request), request);
}

std::optional<Images> readImageFile(const Path& file, const Request& request) {
    const QFileInfo info(qString(file));
    if (!looksLikeImage(QByteArray::fromStdString(readStart(file, 1U << 16U)))) {
        return std::nullopt;
    }
    if (request.targets == Targets::Wanted) {
        throw InputError(
            "This is a single image. To train, give a folder with a folder of images for each class.");
    }
    return loadImageFiles(filesIn(info.dir(), {info.fileName()}), request);
}

std::optional<Images> readListedImages(const Table& table, const Path& file, const Request& request) {
    for (std::size_t place = 0; place < table.columns.size(); ++place) {
        const Column& column = table.columns[place];
        const auto folder = folderOfImages(column, QFileInfo(qString(file)).dir());
        if (!folder) {
            continue;
        }
        QStringList names;
        for (std::size_t row = 0; row < table.rows(); ++row) {
            names << QString::fromStdString(column.text(row)).replace('\\', '/');
        }
        Images images = loadImageFiles(filesIn(*folder, names), request);
        if (images.pixels.rows != table.rows()) {
            throw InputError("Some of the files that it names are no images. Remove their rows.");
        }
        const auto& targets = request.settings.targets;
        const std::size_t last =
            table.columns.size() - (place + 1 == table.columns.size() && place > 0 ? 2 : 1);
        if (request.targets == Targets::Wanted) {
            images.labels = table.columns[targets.empty() ? last : table.require(targets.front(), "targets")];
        }
        return images;
    }
    return std::nullopt;
}

} // namespace epochscope
