// What becomes of a convolution's sums, four rows at a time: those of one sample at a quad's pixels.

// The activation never falls, so the largest sum gives the largest value.
INLINE void finish_pooled(const Context* c, const Op* op, Spot spot, uint channel, const Vec sums[4]) {
    Vec best = sums[0], slope;
    Mask where = 0;
    UNROLL for (int position = 1; position < 4; ++position) {
        const Mask better = beats(sums[position], best);
        best = better ? sums[position] : best;
        where = select(where, (Mask)(position), better);
    }
    const uint column = spot.quad * op->image.pitch + channel;
    store(cell(c, op->out, spot.sample, column),
          padded(activate(op->function, best, &slope), channel, op->columns, 0.0f));
    if (keeps_slopes(op)) {
        store(cell(c, op->slopes, spot.sample, column), marked(slope, where));
    }
}

INLINE void finish_spot(const Context* c, const Op* op, Spot spot, uint channel, const Vec sums[4]) {
    const uint first = spot.quad * 4 * op->image.pitch + channel, pixels = op->image.pixels - spot.quad * 4;
    if (op->kind == OP_BACKWARD) {
        Held held[4];
        UNROLL for (uint i = 0; i < 4; ++i) {
            held[i] = prepare_way_back(c, op, spot.sample, first + (i < pixels ? i : 0) * op->image.pitch);
        }
        UNROLL for (uint i = 0; i < 4; ++i) {
            if (i < pixels) {
                finish_way_back(c, op, spot.sample, first + i * op->image.pitch, held[i],
                                padded(sums[i], channel, op->columns, 0.0f));
            }
        }
    } else if (op->flags & FLAG_POOLED) {
        finish_pooled(c, op, spot, channel, sums);
    } else {
        UNROLL_IF_KNOWN for (uint i = 0; i < 4; ++i) {
            if (i < pixels) {
                const uint column = first + i * op->image.pitch;
                const Vec sum = i < 2 ? (i ? sums[1] : sums[0]) : (i == 2 ? sums[2] : sums[3]);
                Vec slope;
                store(cell(c, op->out, spot.sample, column),
                      padded(activate(op->function, sum, &slope), channel, op->columns, 0.0f));
                if (keeps_slopes(op)) {
                    store(cell(c, op->slopes, spot.sample, column), slope);
                }
            }
        }
    }
}

INLINE void finish_slice(const Context* c, const Op* op, uint row, uint column, Vec sums) {
    store(cell(c, op->out, row, column), padded(sums, column, op->columns, 0.0f));
}

// `sums` are those of `row` and of the rows 16, 32 and 48 below it.
INLINE void finish_windows(const Context* c, const Op* op, uint row, uint column, const Vec sums[4]) {
    if (op->kind == OP_GRADIENT) {
        UNROLL for (uint i = 0; i < 4; ++i) {
            if (row % op->image.slice_rows + i * PANEL < op->image.weight_rows) {
                finish_slice(c, op, row + i * PANEL, column, sums[i]);
            }
        }
    } else if (spot_of(op, row).sample < op->image.samples) {
        finish_spot(c, op, spot_of(op, row), column, sums);
    }
}
