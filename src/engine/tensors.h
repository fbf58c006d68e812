#pragma once

#include "engine/variant.h"
#include "network/nodes.h"

namespace epochscope {

/// Groups of `used` values that lie `pitch` apart, with zeros between them.
struct Spacing {
    unsigned used = 1;
    unsigned pitch = 1;

    [[nodiscard]] unsigned place(unsigned index) const { return index / used * pitch + index % used; }
};

/// How the values between two nodes are kept.
struct Tensor {
    Shape shape;
    unsigned pitch = 0;       ///< Columns for each pixel.
    std::size_t owner = 0;    ///< The tensor whose memory it uses: dropout works in place.
    bool isFolded = false;    ///< It is never stored, since its convolution pools it at once.
    bool isPooled = false;    ///< It is what such a convolution stores.
    bool hasSlopes = false;   ///< They are not all 1.
    bool needsDeltas = false; ///< Some weights come before it.

    [[nodiscard]] unsigned columns() const { return shape.pixels() * pitch; }
    [[nodiscard]] Spacing spacing() const { return {shape.channels, pitch}; }
};

/// The input, then each node's output. `folds` lets a convolution take over the max pool after it.
std::vector<Tensor> tensorsOf(const std::vector<Node>& nodes, const Variant& variant, bool folds);

/// The neighbouring channels of `in` that a convolution reads at once.
unsigned runOf(const Tensor& in, const Variant& variant);

} // namespace epochscope
