#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace epochscope {

/// One sample's values between two layers: a plain list, or an image stored by row, pixel and channel.
struct Shape {
    unsigned channels = 0;
    unsigned height = 0; ///< 0 for a plain list.
    unsigned width = 0;

    [[nodiscard]] bool isImage() const { return height > 0; }
    [[nodiscard]] unsigned pixels() const { return isImage() ? height * width : 1; }
    [[nodiscard]] unsigned count() const { return pixels() * channels; }
    /// "28 × 28 × 32" or "128".
    [[nodiscard]] std::string text() const {
        const std::string last = std::to_string(channels);
        return isImage() ? std::to_string(height) + " × " + std::to_string(width) + " × " + last : last;
    }

    bool operator==(const Shape&) const = default;
};

/// The pixels of one image that make a pixel of the next. Its taps count along its rows.
struct Window {
    unsigned height = 1;
    unsigned width = 1;
    unsigned stride = 1;
    unsigned margin = 0; ///< How far the first one reaches beyond the top and the left edge.

    [[nodiscard]] unsigned taps() const { return height * width; }

    /// The pixel of `in` under a tap of the window at (y, x), unless that is padding.
    [[nodiscard]] std::optional<unsigned> source(Shape in, unsigned y, unsigned x, unsigned tap) const {
        const unsigned row = y * stride + tap / width - margin;
        const unsigned column = x * stride + tap % width - margin;
        return row < in.height && column < in.width ? std::optional(row * in.width + column) : std::nullopt;
    }
};

} // namespace epochscope
