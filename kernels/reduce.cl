// Sums over a batch, over slices of one, or over one sample's inputs. On a GPU, 2^split_shift work-items
// share each result.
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

INLINE Vec sum_of_slices(const Context* c, const Op* op, uint row, uint column, uint split) {
    Vec sums = 0.0f;
    _Pragma("unroll 8") for (uint slice = split; slice < op->depth; slice += 1U << op->split_shift) {
        sums += load(cell(c, op->a, slice * op->image.slice_rows + row, column));
    }
    return sums;
}

// Work-items four apart hold the splits of one result, and the first gets their total, added eight at
// a time. Every work-item of the group must call this. Each branch around a barrier
// multiplies the time that PoCL takes to compile, so only a known op skips one.
INLINE Vec sum_of_splits(const Context* c, Vec mine, uint splits) {
#if GROUP > 1
    const uint split = ITEM / 4 & (splits - 1);
    UNROLL_IF_KNOWN for (uint gap = 8; gap > 0; gap /= 8) {
        if (!IS_KNOWN || splits > gap) {
            if (split < 8 * gap) {
                c->scratch[(gap == 8 ? 0 : GROUP) + ITEM] = mine;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (split < gap) {
                UNROLL for (uint other = gap; other < 8 * gap; other += gap) {
                    if (other < splits) {
                        mine += c->scratch[(gap == 8 ? 0 : GROUP) + ITEM + 4 * other];
                    }
                }
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return mine;
}

INLINE bool sums_pairs(const Op* op) {
    return op->kind == OP_MOMENTS || op->kind == OP_DELTA_MOMENTS;
}

INLINE void finish_reduction(const Context* c, const Op* op, uint row, uint column, Pair sums) {
    if (sums_pairs(op)) {
        store(cell(c, op->out, 2 * row, column), sums.first);
        store(cell(c, op->out, 2 * row + 1, column), sums.second);
        return;
    }
    Op ending = *op;
    ending.kind = GROUP > 1 && is_thin(op) ? OP_FORWARD : (op->flags & FLAG_LEARNS ? OP_LEARN : OP_GRADIENT);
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
            if (live && sums_pairs(op)) {
                sums = moments_of_slice(c, op, row, column, split);
#if GROUP > 1
            } else if (is_thin(op)) {
                sums.first = thin_sums(c, op, column);
#endif
            } else if (live) {
                sums.first = sum_of_slices(c, op, row, column, split);
            }
            UNROLL_IF_KNOWN for (uint part = 0; part < (sums_pairs(op) ? 2 : 1); ++part) {
                const Vec total = sum_of_splits(c, part ? sums.second : sums.first, 1U << op->split_shift);
                sums.first = part ? sums.first : total;
                sums.second = part ? total : sums.second;
            }
            if (live && split == 0) {
                finish_reduction(c, op, row, column, sums);
            }
        }
    }
}
