#include "engine/site.h"

#include <algorithm>

namespace epochscope {

using namespace records;

Geometry Site::geometryOf(const Tensor& tensor) const {
    Geometry image{};
    image.samples = space.rows;
    image.pixels = tensor.shape.pixels();
    image.width = tensor.shape.width;
    image.channels = tensor.shape.channels;
    // So that no vector of a plain list seems to start a second pixel.
    image.pitch = tensor.shape.isImage() ? tensor.pitch : round_up(tensor.pitch, PANEL);
    image.position_stride = round_up(tensor.columns(), PANEL);
    return image;
}

unsigned Site::slopeFlags(const Tensor& tensor) {
    return flagIf(!tensor.hasSlopes || !tensor.needsDeltas, FLAG_NO_SLOPES) |
           flagIf(tensor.isPooled, FLAG_POOLED);
}

void Site::addWindows(Op& op, unsigned pixels, unsigned run, unsigned zeros) const {
    op.flags |= FLAG_WINDOWS;
    op.image.pixels = pixels;
    op.image.run = run;
    op.image.entries = round_up(op.depth, QUAD_ROWS) / run;
    op.image.zeros = cell_offset(op.a, 0, zeros);
    op.rows = rows_of_samples(&op, space.rows);
}

void Site::addTable(Op& op, std::uint64_t size, std::function<WindowTable()> make) const {
    op.image.table = arena.reserve(size);
    space.tables.push_back({op.image.table, std::move(make)});
}

void Site::addMoments(OpKind kind, const Op& norm, unsigned firstRow) const {
    // Enough slices to keep a GPU busy, if each still has a few hundred values of a channel.
    const Geometry& image = norm.image;
    const auto worthwhile =
        static_cast<unsigned>(std::min<std::uint64_t>(std::uint64_t{image.pixels} * space.rows / 512, 256));
    const unsigned depth =
        divide_up(image.pixels, std::max(std::min(256 / divide_up(image.channels, PANEL), worthwhile), 1U));
    const unsigned slices = divide_up(image.pixels, depth);
    Matrix sums = norm.targets;
    sums.start += firstRow * PANEL;

    Op moments = makeOp(kind, 0, {slices, image.channels, depth},
                        slices == 1 ? sums : arena.reserveMatrix(2 * slices, image.channels), norm.a);
    moments.slopes = norm.slopes;
    moments.targets = norm.targets;
    moments.image = image;
    space.ops.rows.push_back(moments);
    if (slices > 1) {
        // A stored gradient with no offset, in a step of one pass, is a plain sum.
        Op total = makeOp(OP_ADD_SLICES, 0, {2, image.channels, slices}, sums, moments.out);
        total.image.slice_rows = 2;
        space.ops.rows.push_back(total);
    }
}

} // namespace epochscope
