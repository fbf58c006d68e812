#include "readers/image_decoding.h"

#include "network/text.h"
#include "readers/idx_file.h"

#include <QBuffer>
#include <QImageReader>
#include <fmt/core.h>
#include <libheif/heif_cxx.h>

#include <numeric>

namespace epochscope {
namespace {

void expectFewPixels(QSize size, std::int64_t most) {
    if (std::int64_t{size.width()} * size.height() > most) {
        throw InputError(fmt::format(
            "The image has more than {} million pixels, which is the limit for its format. Scale it down.",
            most / 1'000'000));
    }
}

/// Only JPEG can be decoded without the memory for all its pixels.
constexpr std::int64_t maxWholePixels = 100'000'000;

Decoded decodeHeif(const QByteArray& bytes, int side) {
    try {
        heif::Context context;
        context.read_from_memory_without_copy(bytes.constData(), bytes.size());
        heif::ImageHandle handle = context.get_primary_image_handle();
        const QSize size(handle.get_width(), handle.get_height());
        expectFewPixels(size, maxWholePixels);
        for (const heif_item_id id : handle.get_list_of_thumbnail_IDs()) {
            if (const heif::ImageHandle thumbnail = handle.get_thumbnail(id);
                std::max(thumbnail.get_width(), thumbnail.get_height()) >= 2 * side) {
                handle = thumbnail;
                break;
            }
        }
        const heif::Image image = handle.decode_image(heif_colorspace_RGB, heif_chroma_interleaved_RGBA);
        int stride = 0;
        const std::uint8_t* pixels = image.get_plane(heif_channel_interleaved, &stride);
        return {QImage(pixels, image.get_width(heif_channel_interleaved),
                       image.get_height(heif_channel_interleaved), stride, QImage::Format_RGBA8888)
                    .copy(),
                size};
    } catch (const heif::Error& error) {
        throw InputError("The HEIC image cannot be read (" + error.get_message() +
                         "). Replace or remove it.");
    }
}

bool isHeif(const QByteArray& start) {
    return start.size() >= 12 && heif_check_filetype(reinterpret_cast<const std::uint8_t*>(start.constData()),
                                                     12) == heif_filetype_yes_supported;
}

} // namespace

bool looksLikeImage(const QByteArray& start) {
    QBuffer buffer;
    buffer.setData(start);
    // A table may start with "BMI" or "P5", but has no zero byte.
    const QByteArrayList formats{"png", "jpeg", "bmp", "tiff", "webp", "gif"};
    return isHeif(start) ||
           (start.left(512).contains('\0') && formats.contains(QImageReader(&buffer).format()));
}

Decoded decodeImage(const QByteArray& bytes, int side) {
    if (isHeif(bytes)) {
        return decodeHeif(bytes, side);
    }
    if (!looksLikeImage(bytes)) {
        return {};
    }
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader reader(&buffer);
    const QByteArray format = reader.format();
    QImageReader::setAllocationLimit(1024);
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    expectFewPixels(size, format == "jpeg" ? maxImagePixels : maxWholePixels);
    if (format == "jpeg" && std::max(size.width(), size.height()) > 4 * side) {
        reader.setScaledSize(size.scaled(2 * side, 2 * side, Qt::KeepAspectRatio).expandedTo({1, 1}));
    }
    const bool isTurned = reader.transformation().testFlag(QImageIOHandler::TransformationRotate90);
    const QImage image = reader.read();
    if (image.isNull()) {
        throw InputError("The image is cut short or damaged. Replace or remove it.");
    }
    return {image, isTurned ? size.transposed() : size};
}

void fitImage(const QImage& image, const std::vector<unsigned>& shape, std::uint8_t* pixels) {
    const QSize room(static_cast<int>(shape[1]), static_cast<int>(shape[0]));
    const QSize size = image.size().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    const QImage scaled = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                              .convertToFormat(QImage::Format_ARGB32_Premultiplied);
    for (int y = 0; y < room.height(); ++y) {
        const auto* line = reinterpret_cast<const QRgb*>(
            scaled.constScanLine(std::clamp(y - (room.height() - size.height()) / 2, 0, size.height() - 1)));
        for (int x = 0; x < room.width(); ++x) {
            const QRgb colour = line[std::clamp(x - (room.width() - size.width()) / 2, 0, size.width() - 1)];
            const int white = 255 - qAlpha(colour);
            for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)}) {
                *pixels = static_cast<std::uint8_t>((shape.size() == 3 ? channel : qGray(colour)) + white);
                pixels += shape.size() == 3 ? 1 : 0;
            }
            pixels += shape.size() == 3 ? 0 : 1;
        }
    }
}

std::vector<unsigned> shapeFor(QSize size, unsigned side, bool inColour) {
    const double scale = static_cast<double>(side) / std::max(size.width(), size.height());
    const QSize scaled = (QSizeF(size) * scale).toSize().expandedTo({1, 1});
    std::vector shape{static_cast<unsigned>(scaled.height()), static_cast<unsigned>(scaled.width()), 3U};
    shape.resize(inColour ? 3 : 2);
    return shape;
}

void reservePixels(Images& images, std::size_t rows) {
    images.pixels.width = std::accumulate(images.shape.begin(), images.shape.end(), 1U, std::multiplies{});
    if (rows * images.pixels.width > maxIdxBytes) {
        throw InputError("At this size the images would be larger than the limit of " +
                             bytesText(maxIdxBytes) + ". Choose a smaller one.",
                         "image-size");
    }
    images.pixels.rows = static_cast<std::uint32_t>(rows);
    images.pixels.bytes.resize(rows * images.pixels.width);
}

void reshapeImages(Images& images, const std::vector<unsigned>& shape, const std::string& field) {
    const auto isPicture = [](const std::vector<unsigned>& sides) {
        return sides.size() == 2 || (sides.size() == 3 && sides[2] == 3);
    };
    if (!isPicture(images.shape) || !isPicture(shape) || images.pixels.bytes.empty()) {
        throw InputError(
            "Only grey or colour images of bytes can be scaled or made grey, so these must stay as they are.",
            field);
    }
    const Samples before = std::exchange(images.pixels, {});
    const auto sides = std::exchange(images.shape, shape);
    reservePixels(images, before.rows);
    for (std::size_t row = 0; row < before.rows; ++row) {
        const QImage image(&before.bytes[row * before.width], static_cast<int>(sides[1]),
                           static_cast<int>(sides[0]), before.width / sides[0],
                           sides.size() == 3 ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
        fitImage(image, shape, &images.pixels.bytes[row * images.pixels.width]);
    }
}

} // namespace epochscope
