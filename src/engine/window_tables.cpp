#include "engine/window_tables.h"

#include <algorithm>

namespace epochscope {
namespace {

using namespace records;

/// The entry for depth k of a pixel's window.
unsigned& entryOf(WindowTable& table, const Geometry& image, unsigned pixel, unsigned k) {
    return table[(std::size_t{pixel} / 4 * image.entries + k / image.run) * 4 + pixel % 4];
}

/// Calls `visit(tap, pixel of the input)` for all of a window but its padding.
void forEachTap(const Node& node, PixelOrder::Pixel at, const auto& visit) {
    for (unsigned tap = 0; tap < node.window.taps(); ++tap) {
        if (const auto source = node.window.source(node.in, at.y, at.x, tap)) {
            visit(tap, *source);
        }
    }
}

/// Calls `visit(pixel of the output, pixel of the input)` for each window in turn.
void forEachPooled(const Node& pool, const auto& visit) {
    const unsigned width = std::max(pool.out.width, 1U);
    for (unsigned pixel = 0; pixel < pool.out.pixels(); ++pixel) {
        forEachTap(pool, {pixel / width, pixel % width},
                   [&](unsigned, unsigned source) { visit(pixel, source); });
    }
}

} // namespace

PixelOrder::PixelOrder(const Node& convolution, const Tensor& out)
    : m_shape(convolution.out), m_pitch(out.pitch), m_isFolded(out.isFolded) {}

unsigned PixelOrder::pixels() const {
    return m_isFolded ? m_shape.height / 2 * (m_shape.width / 2) * 4 : m_shape.pixels();
}

unsigned PixelOrder::positionStride() const {
    return m_isFolded ? round_up(pixels() / 4 * m_pitch, PANEL) : m_pitch;
}

unsigned PixelOrder::deltaColumns() const {
    return m_isFolded ? 4 * positionStride() : round_up(pixels(), 4) * m_pitch;
}

PixelOrder::Pixel PixelOrder::pixelAt(unsigned index) const {
    if (!m_isFolded) {
        return {index / m_shape.width, index % m_shape.width};
    }
    const unsigned across = m_shape.width / 2;
    return {index / 4 / across * 2 + index % 4 / 2, index / 4 % across * 2 + index % 2};
}

std::uint64_t windowTableSize(const Geometry& image) {
    return (std::uint64_t{round_up(image.pixels, 4)} + 4) * image.entries;
}

WindowTable forwardTable(const Node& node, const Tensor& in, const PixelOrder& order, const Op& op,
                         unsigned tapRows) {
    WindowTable table(windowTableSize(op.image), op.image.zeros);
    for (unsigned pixel = 0; pixel < order.pixels(); ++pixel) {
        forEachTap(node, order.pixelAt(pixel), [&](unsigned tap, unsigned source) {
            for (unsigned channel = 0; channel < node.in.channels; channel += op.image.run) {
                entryOf(table, op.image, pixel, tap * tapRows + channel) =
                    cell_offset(op.a, 0, source * in.pitch + channel);
            }
        });
        if (node.hasBias) {
            entryOf(table, op.image, pixel, node.window.taps() * tapRows) =
                cell_offset(op.a, 0, in.columns());
        }
    }
    return table;
}

WindowTable backwardTable(const Node& node, const Tensor& out, const PixelOrder& order, const Op& op,
                          unsigned tapRows) {
    WindowTable table(windowTableSize(op.image), op.image.zeros);
    for (unsigned pixel = 0; pixel < order.pixels(); ++pixel) {
        forEachTap(node, order.pixelAt(pixel), [&](unsigned tap, unsigned source) {
            for (unsigned filter = 0; filter < node.out.channels; filter += op.image.run) {
                entryOf(table, op.image, source, tap * out.pitch + filter) =
                    cell_offset(op.a, 0, order.deltaColumn(pixel) + filter);
            }
        });
    }
    for (unsigned k = 0; k < op.image.entries * op.image.run; k += op.image.run) {
        entryOf(table, op.image, round_up(op.image.pixels, 4), k) =
            k < op.depth ? cell_offset(op.b, k / out.pitch * tapRows, k % out.pitch) : 0;
    }
    return table;
}

unsigned mostWindowsOfPixel(const Node& pool) {
    const unsigned along = divide_up(pool.window.height, pool.window.stride);
    return std::min(along * along, pool.out.pixels());
}

WindowTable poolTable(const Node& pool, unsigned pitch) {
    WindowTable table;
    forEachPooled(pool, [&](unsigned, unsigned source) { table.push_back(source * pitch); });
    return table;
}

WindowTable unpoolTable(const Node& pool, unsigned pitch) {
    const std::size_t entries = mostWindowsOfPixel(pool);
    WindowTable table(pool.in.pixels() * entries, NO_PIXEL);
    std::vector<unsigned> filled(pool.in.pixels());
    forEachPooled(pool, [&](unsigned pixel, unsigned source) {
        table[source * entries + filled[source]++] = pixel * pitch;
    });
    return table;
}

} // namespace epochscope
