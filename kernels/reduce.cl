// Sums over a batch, or over slices of one. On a GPU, 2^split_shift work-items share each result.
typedef struct {
    Vec first, second;
} Pair;

// A slice is Op::depth pixels.
INLINE Pair moments_of_slice(const Context* c, const Op* op, uint slice, uint channel, uint split) {
    const bool forward = op->kind == OP_MOMENTS;
    const Vec centre = forward ? pivot_of(c, op, channel) : moments_of(c, op, channel).mean;
    Pair sums = {(Vec)(0.0f), (Vec)(0.0f)};
    const uint pixel_end = min((slice + 1) * op->depth, op->image.pixels);
    for (uint pixel = slice * op->depth; pixel < pixel_end; ++pixel) {
        const uint column = pixel * op->image.pitch + channel;
        _Pragma("unroll 4") for (uint row = split; row < c->pass.rows; row += 1U << op->split_shift) {
            const Vec value = load(cell(c, op->a, row, column)) - centre;
            const Vec other = forward ? value : load(cell(c, op->slopes, row, column));
            sums.first = fma(value, other, sums.first);
            sums.second += other;
        }
    }
    sums.first = forward ? sums.first : sums.first * moments_of(c, op, channel).factor;
    return sums;
}

INLINE Pair sum_of_slices(const Context* c, const Op* op, uint row, uint column, uint split) {
    Pair sums = {(Vec)(0.0f), (Vec)(0.0f)};
    _Pragma("unroll 8") for (uint slice = split; slice < op->depth; slice += 1U << op->split_shift) {
        sums.first += load(cell(c, op->a, slice * op->image.slice_rows + row, column));
    }
    return sums;
}

// The first of each result's work-items gets the total. Every work-item of the group must call this.
INLINE Pair merge_splits(const Context* c, const Op* op, Pair mine, uint split) {
#if GROUP > 1
    if (op->split_shift > 0) {
        c->scratch[ITEM] = mine.first;
        c->scratch[GROUP + ITEM] = mine.second;
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 8") for (uint other = 1; other < (split == 0 ? 1U << op->split_shift : 0); ++other) {
            mine.first += c->scratch[ITEM + other * LANES(op)];
            mine.second += c->scratch[GROUP + ITEM + other * LANES(op)];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return mine;
}

INLINE void finish_reduction(const Context* c, const Op* op, uint row, uint column, Pair sums) {
    if (op->kind != OP_ADD_SLICES) {
        store(cell(c, op->out, 2 * row, column), sums.first);
        store(cell(c, op->out, 2 * row + 1, column), sums.second);
        return;
    }
    Op ending = *op;
    ending.kind = op->flags & FLAG_LEARNS ? OP_LEARN : OP_GRADIENT;
    finish(c, &ending, row, column, prepare(c, &ending, row, column), sums.first);
}

INLINE void reduce(const Context* c, const Op* op, Tile tile) {
    const uint split = ITEM >> LANE_SHIFT(op) & ((1U << op->split_shift) - 1);
    const uint my_row = tile.row + (ITEM >> LANE_SHIFT(op) >> op->split_shift);
    const uint my_column = tile.column + (ITEM & (LANES(op) - 1)) * VEC;
    ROLLED for (uint right = 0; right < op->tile_columns; right += LANES(op) * VEC) {
        ROLLED for (uint down = 0; down < op->tile_rows; down += ROWS_AT_ONCE(op) >> op->split_shift) {
            const uint row = my_row + down, column = my_column + right;
            const bool live = row < tile.row_end && column < tile.column_end;
            Pair sums = {(Vec)(0.0f), (Vec)(0.0f)};
            if (live) {
                sums = op->kind == OP_ADD_SLICES ? sum_of_slices(c, op, row, column, split)
                                                 : moments_of_slice(c, op, row, column, split);
            }
            sums = merge_splits(c, op, sums, split);
            if (live && split == 0) {
                finish_reduction(c, op, row, column, sums);
            }
        }
    }
}
