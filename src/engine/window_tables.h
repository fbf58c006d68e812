#pragma once

#include "engine/tensors.h"
#include "shared/records.h"

// The tables that tell the kernels where windows lie. kernels/operands.cl and pooling.cl give their form.
namespace epochscope {

using WindowTable = std::vector<unsigned>;

/// Where the deltas of a convolution's pixels lie, and which pixels it works out at all.
class PixelOrder {
public:
    /// A folded pool makes each quad one of its windows, and leaves out the pixels that are in none.
    PixelOrder(const Node& convolution, const Tensor& out);

    [[nodiscard]] unsigned pixels() const;
    [[nodiscard]] unsigned quadStride() const { return m_isFolded ? m_pitch : 4 * m_pitch; }
    [[nodiscard]] unsigned positionStride() const;
    [[nodiscard]] unsigned deltaColumns() const;

    struct Pixel {
        unsigned y, x;
    };
    [[nodiscard]] Pixel pixelAt(unsigned index) const;
    [[nodiscard]] unsigned deltaColumn(unsigned index) const {
        return index / 4 * quadStride() + index % 4 * positionStride();
    }

private:
    Shape m_shape;
    unsigned m_pitch;
    bool m_isFolded;
};

/// How much of a buffer the table of a convolution's product takes.
std::uint64_t windowTableSize(const records::Geometry& image);

/// `op` is the product that uses the table. `tapRows` are the rows of weights that each tap has.
WindowTable forwardTable(const Node& node, const Tensor& in, const PixelOrder& order, const records::Op& op,
                         unsigned tapRows);
WindowTable backwardTable(const Node& node, const Tensor& out, const PixelOrder& order, const records::Op& op,
                          unsigned tapRows);

/// The most windows of a pool that one pixel lies in.
unsigned mostWindowsOfPixel(const Node& pool);
WindowTable poolTable(const Node& pool, unsigned pitch);
WindowTable unpoolTable(const Node& pool, unsigned pitch);

} // namespace epochscope
