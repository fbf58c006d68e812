// Where a product finds its operands.
//
// A convolution is a product too. Its rows go through 16 samples at one pixel, then the three other
// pixels of a quad, then the quads, then the next 16 samples. Its depth goes through the window, and a
// table from the host says where each part of each window lies: in the image, in a column of zeros
// or, for the bias, in the column of ones. The way back is the same with another table. The weights'
// gradient has those rows as its depth, cut into slices whose results lie one below the other.

INLINE bool has_windows(const Op* op) {
    return HAS_IMAGES && op->flags & FLAG_WINDOWS;
}

// Whether the depth of an operand runs along its rows in memory.
INLINE bool a_runs_along_depth(const Op* op) {
    return op->kind == OP_FORWARD || op->kind == OP_BACKWARD;
}

INLINE bool b_runs_along_depth(const Op* op) {
    return op->kind == OP_BACKWARD;
}

// The cell of an operand that meets `line` (a row of a, a column of b) at depth k.
INLINE working const float* operand_cell(const Context* c, Matrix matrix, bool along_depth, uint line,
                                         uint k) {
    return along_depth ? cell(c, matrix, line, k) : cell(c, matrix, k, line);
}

// Lines past the edge repeat the last block, and their sums are dropped.
INLINE uint existing_block(uint line, uint lines) {
    return SMALLER(line, (lines - 1) / PANEL * PANEL);
}

// The 16 × 16 block of a plain operand at a 16-deep step.
INLINE working const float* block_at(const Context* c, Matrix matrix, bool along_depth, uint line, uint lines,
                                     uint step) {
    const uint stride = along_depth ? matrix.panel_stride : PANEL * PANEL;
    return operand_cell(c, matrix, along_depth, existing_block(line, lines), 0) + (size_t)step * stride;
}

// What a row of a convolution stands for.
typedef struct {
    uint sample, quad, position;
} Spot;

INLINE uint quads_of(const Op* op) {
    return divide_up(op->image.pixels, 4);
}

INLINE Spot spot_of(const Op* op, uint row) {
    const Spot spot = {row / QUAD_ROWS / quads_of(op) * PANEL + row % PANEL, row / QUAD_ROWS % quads_of(op),
                       row / PANEL % 4};
    return spot;
}

// A pixel's entries are four apart, among those of its quad. After the last quad's come, for the way
// back, the places of the weights.
INLINE working const uint* entries_of(const Context* c, const Op* op, uint quad, uint position) {
    return (working const uint*)c->memory + op->image.table + quad * op->image.entries * 4 + position;
}

// The first row of the slice that a row of the result is in, and the depth at which that slice starts.
typedef struct {
    uint row, k;
} Origin;

INLINE Origin origin_of(const Op* op, uint row) {
    const uint slice = has_windows(op) && op->kind == OP_GRADIENT ? row / op->image.slice_rows : 0;
    const Origin origin = {slice * op->image.slice_rows, slice * op->depth};
    return origin;
}

// The offset of an operand's cell, in two parts so that the load of one can be left under way. The
// next three cells of its row follow it, and the cells below it to the end of its block are PANEL apart.
typedef struct {
    uint computed, looked_up;
} Place;

INLINE uint offset_of(Place place) {
    return place.computed + place.looked_up;
}

INLINE Place plain_place(Matrix matrix, uint row, uint column) {
    const Place place = {matrix.start + cell_offset(matrix, row, column), 0};
    return place;
}

INLINE Place place_in_a(const Context* c, const Op* op, Origin origin, uint line, uint k) {
    const bool along = a_runs_along_depth(op);
    if (!has_windows(op)) {
        return plain_place(op->a, along ? line : k, along ? k : line);
    }
    const Spot spot = spot_of(op, along ? line : origin.k + k);
    // The last slice may reach past the last sample, where the table's last quad is all zeros.
    const bool exists = along || spot.sample < op->image.samples;
    const Place place = {
        op->a.start + (exists ? spot.sample * PANEL : 0),
        entries_of(c, op, exists ? spot.quad : quads_of(op), spot.position)[along ? k : line - origin.row]};
    return place;
}

INLINE Place place_in_b(const Context* c, const Op* op, Origin origin, uint line, uint k) {
    const bool along = b_runs_along_depth(op);
    if (!has_windows(op) || op->kind == OP_FORWARD) {
        return plain_place(op->b, along ? line : k, along ? k : line);
    }
    if (along) {
        const Place place = {op->b.start + line * PANEL, entries_of(c, op, quads_of(op), 0)[k]};
        return place;
    }
    const Spot spot = spot_of(op, origin.k + k);
    return plain_place(op->b, spot.sample < op->image.samples ? spot.sample : 0,
                       spot.quad * op->image.quad_stride + spot.position * op->image.position_stride + line);
}
