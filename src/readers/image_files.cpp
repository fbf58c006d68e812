#include "readers/image_files.h"

#include "readers/image_decoding.h"
#include "samples/parallel.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>
#include <fmt/format.h>

namespace epochscope {
namespace {

constexpr unsigned usualSide = 64;

/// Pixels for every file, and for each whether it is an image.
struct Loaded {
    Images images;
    std::vector<std::uint8_t> isImage;
};

Decoded decodeFile(const ImageFiles& files, qsizetype index, unsigned side) {
    const QString& name = files.names[index];
    return aboutFile(toPath(name), [&] {
        Decoded decoded = decodeImage(files.read(name), static_cast<int>(side));
        if (decoded.image.isNull() && isNamedLikeAnImage(name)) {
            throw InputError(
                "This is named like an image, but is none that can be read. Replace or remove it.");
        }
        return decoded;
    });
}

/// That of the median among some of the images.
std::vector<unsigned> chooseShape(const ImageFiles& files, const DataSettings& settings) {
    constexpr qsizetype sampled = 24;
    std::vector<QSize> sizes(files.names.size());
    const qsizetype gap = files.names.size() / sampled + 1;
    const auto isEmpty = std::mem_fn(&QSize::isEmpty);
    for (qsizetype first = 0; first < gap && std::ranges::all_of(sizes, isEmpty); ++first) {
        inParallel((sizes.size() - first + gap - 1) / gap, [&](std::size_t i) {
            sizes[i] = decodeFile(files, first + static_cast<qsizetype>(i) * gap, usualSide).size;
        });
    }
    std::erase_if(sizes, isEmpty);
    if (sizes.empty()) {
        throw InputError(
            "There are no images in it. Give a table, or a folder with a folder of images for each class.");
    }
    const auto median = [&](const auto& measure) {
        std::ranges::sort(sizes, {}, measure);
        return sizes[sizes.size() / 2];
    };
    const auto longer = [](QSize size) {
        return static_cast<unsigned>(std::max(size.width(), size.height()));
    };
    const unsigned side =
        settings.imageSize > 0 ? settings.imageSize : std::min(longer(median(longer)), usualSide);
    // Upright pictures among wide ones would shrink to a strip.
    const auto wide = std::ranges::count_if(sizes, [](QSize size) { return size.width() > size.height(); });
    const bool isMixed = std::min(wide, std::ssize(sizes) - wide) * 5 > std::ssize(sizes);
    const QSize proportions = median([](QSize size) { return 1.0 * size.width() / size.height(); });
    return shapeFor(isMixed ? QSize(1, 1) : proportions, side, settings.colour != Colour::Grey);
}

void dropColourIfGrey(Images& images) {
    auto& bytes = images.pixels.bytes;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        if (bytes[at] != bytes[at + 1] || bytes[at] != bytes[at + 2]) {
            return;
        }
    }
    for (std::size_t at = 0; at < bytes.size() / 3; ++at) {
        bytes[at] = bytes[3 * at];
    }
    images.shape.pop_back();
    reservePixels(images, images.pixels.rows);
}

Loaded decodeAll(const ImageFiles& files, const Request& request) {
    Loaded loaded{{}, std::vector<std::uint8_t>(files.names.size())};
    Images& images = loaded.images;
    images.shape = request.imageShape.empty() ? chooseShape(files, request.settings) : request.imageShape;
    if (images.shape.size() != 2 && (images.shape.size() != 3 || images.shape[2] != 3)) {
        throw InputError("These are image files, but the model was trained on arrays that are no pictures.");
    }
    reservePixels(images, loaded.isImage.size());
    const auto decode = [&](std::size_t i) {
        const QImage image =
            decodeFile(files, static_cast<qsizetype>(i), std::max(images.shape[0], images.shape[1])).image;
        loaded.isImage[i] = image.isNull() ? 0 : 1;
        if (!image.isNull()) {
            fitImage(image, images.shape, &images.pixels.bytes[i * images.pixels.width]);
        }
    };
    inParallel(loaded.isImage.size(), decode, request.progress);
    if (request.imageShape.empty() && images.shape.size() == 3) {
        dropColourIfGrey(images);
    }
    return loaded;
}

/// Holds a shape, the pixels and which files are images. Any failure only costs decoding them again.
class Cache {
public:
    Cache(const ImageFiles& files, const Request& request) : m_files(files.names.size()) {
        const std::string wanted =
            fmt::format("1 {} {} {}", request.settings.imageSize, describe(request.settings.colour).name,
                        fmt::join(request.imageShape, "x"));
        const QByteArray key =
            files.stamp + files.names.join('\n').toUtf8() + QByteArray::fromStdString(wanted);
        m_file = m_folder.filePath(QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex());
    }

    [[nodiscard]] std::optional<Loaded> read() const {
        QFile file(m_file);
        Sides sides{};
        if (!file.open(QIODevice::ReadOnly) || !readAll(file, std::span(sides)) || sides[0] > 4096 ||
            sides[1] > 4096 ||
            file.bytesAvailable() != m_files * (qint64{sides[0]} * sides[1] * (sides[2] == 3 ? 3 : 1) + 1)) {
            return std::nullopt;
        }
        Loaded loaded{{}, std::vector<std::uint8_t>(m_files)};
        loaded.images.shape.assign(sides.begin(), sides.end() - (sides[2] == 3 ? 0 : 1));
        reservePixels(loaded.images, m_files);
        return readAll(file, std::span(loaded.isImage)) &&
                       readAll(file, std::span(loaded.images.pixels.bytes))
                   ? std::optional(std::move(loaded))
                   : std::nullopt;
    }

    void write(const Loaded& loaded) const {
        constexpr qint64 budget = 2LL << 30U;
        auto size = static_cast<qint64>(loaded.images.pixels.bytes.size());
        if (size > budget || !m_folder.mkpath(".")) {
            return;
        }
        for (const QFileInfo& older : m_folder.entryInfoList(QDir::Files, QDir::Time)) {
            size += older.size();
            if (size > budget) {
                QFile::remove(older.filePath());
            }
        }
        Sides sides{};
        std::ranges::copy(loaded.images.shape, sides.begin());
        QSaveFile file(m_file);
        if (file.open(QIODevice::WriteOnly) && file.setPermissions(QFile::ReadOwner | QFile::WriteOwner)) {
            for (const auto bytes :
                 {std::as_bytes(std::span<const unsigned>(sides)), std::as_bytes(std::span(loaded.isImage)),
                  loaded.images.pixels.inputBytes()}) {
                file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
            }
            file.commit();
        }
    }

private:
    using Sides = std::array<unsigned, 3>;

    static bool readAll(QFile& file, auto values) {
        const auto size = static_cast<qint64>(values.size_bytes());
        return file.read(reinterpret_cast<char*>(values.data()), size) == size;
    }

    QDir m_folder{QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                  "/epochscope/images"};
    qint64 m_files;
    QString m_file;
};

} // namespace

bool isNamedLikeAnImage(const QString& name) {
    static const QRegularExpression suffix(R"(\.(png|jpe?g|bmp|tiff?|webp|hei[cf]|gif)$)",
                                           QRegularExpression::CaseInsensitiveOption);
    return name.contains(suffix);
}

Images loadImageFiles(const ImageFiles& files, const Request& request) {
    constexpr qsizetype worthCaching = 20;
    const Cache cache(files, request);
    auto loaded = cache.read();
    if (!loaded) {
        loaded = decodeAll(files, request);
        if (files.names.size() >= worthCaching) {
            cache.write(*loaded);
        }
    }
    Images& images = loaded->images;
    Rows kept = images.pixels.allRows();
    std::erase_if(kept, [&](std::uint32_t row) { return loaded->isImage[row] == 0; });
    if (kept.empty()) {
        throw InputError("There are no images in it.");
    }
    if (kept.size() < images.pixels.rows) {
        images.notes.push_back(
            fmt::format("Files that are no images are passed over: {}.", images.pixels.rows - kept.size()));
    }
    images.pixels.keepRows(kept);
    for (const std::uint32_t row : kept) {
        images.files.push_back(files.names[row].toStdString());
    }
    return std::move(images);
}

} // namespace epochscope
