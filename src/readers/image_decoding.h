#pragma once

#include "samples/images.h"

#include <QImage>

namespace epochscope {

constexpr std::int64_t maxImagePixels = 250'000'000;

struct Decoded {
    QImage image; ///< Upright, and perhaps smaller than it was. Null if the bytes are no image at all.
    QSize size;   ///< Upright, at full size.
};

/// Judged by its first bytes.
bool looksLikeImage(const QByteArray& start);

/// Tells the format by content. A photo is decoded no larger than `side` needs. Throws an InputError if
/// it is damaged or too large.
Decoded decodeImage(const QByteArray& bytes, int side);

/// Writes `image` in this shape, keeping its proportions. Its edges fill what it leaves free, and white
/// shows through where it is transparent.
void fitImage(const QImage& image, const std::vector<unsigned>& shape, std::uint8_t* pixels);

/// A height and a width in the proportions of `size`, with `side` as the longer, then 3 if in colour.
std::vector<unsigned> shapeFor(QSize size, unsigned side, bool inColour);

/// Brings images of bytes, grey or in colour, to another shape. Throws an InputError about `field` for
/// others.
void reshapeImages(Images& images, const std::vector<unsigned>& shape, const std::string& field);

/// Makes room for the pixels of `images.shape`. Throws an InputError if that is too much.
void reservePixels(Images& images, std::size_t rows);

} // namespace epochscope
