// The matrix tile for tensor cores, where the wait for memory is all that counts: each warp reads
// 16 × 16 blocks straight into registers, and a long depth is split over warps.
#define WARPS (GROUP / WARP)

// Loads are started this many 16-deep steps, or this many blocks, before their use. Only with known
// sizes are there registers to spare.
#ifdef SPECIALIZED
#define STEPS_IN_FLIGHT 9
#define BLOCKS_IN_FLIGHT 4
#else
#define STEPS_IN_FLIGHT 2
#define BLOCKS_IN_FLIGHT 1
#endif

typedef struct {
    float4 line[2];
} Sums;

INLINE Sums no_sums(void) {
    const Sums sums = {{(float4)(0.0f), (float4)(0.0f)}};
    return sums;
}

INLINE void add_product(Sums* sums, Operand a, Operand b, uint part) {
    UNROLL for (uint line = 0; line < 2; ++line) {
        sums->line[line] = mma(sums->line[line], a, b, part, line);
    }
}

// The operand is not usable until it has been through `arrived`.
INLINE Operand fetch_operand(working const float* block, Reading reading) {
    uint places[PLACES_SEEN];
    UNROLL for (uint i = 0; i < PLACES_SEEN; ++i) {
        places[i] = 4 * QUAD_SEEN(i, reading);
    }
    return fetch_scattered_operand(block, places, reading);
}

// The warp's share of the block at (row, column): `count` steps, as far apart as there are splits.
INLINE Fragment sum_small(const Context* c, const Op* any, uint kind, uint row, uint column, uint split,
                          uint count) {
    Op copy = *any;
    copy.kind = kind;
    const Op* op = &copy;
    const bool a_along = a_runs_along_depth(op), b_along = b_runs_along_depth(op);
    const uint last = (op->depth - 1) / PANEL;
    Sums halves[2] = {no_sums(), no_sums()}; // Two chains, since an instruction takes long to finish.
    ROLLED for (uint done = 0; done < count; done += STEPS_IN_FLIGHT) {
        Operand a[STEPS_IN_FLIGHT] = {0}, b[STEPS_IN_FLIGHT] = {0};
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (done + i < count) {
                // Loading the last step again costs less than a branch among the loads.
                const uint wanted = ((done + i) << op->split_shift) + split;
                const uint step = done + i + 1 < count ? wanted : SMALLER(wanted, last);
                a[i] = fetch_operand(block_at(c, op->a, a_along, row, op->rows, step), reading_of_a(op));
                b[i] =
                    fetch_operand(block_at(c, op->b, b_along, column, op->columns, step), reading_of_b(op));
            }
        }
        // Shorter products overlap with each other instead.
        if (IS_KNOWN && !IS_HELD && 2 * count > STEPS_IN_FLIGHT) {
            END_OF_LOADS();
        }
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (done + i < count) {
                a[i] = arrived(a[i], reading_of_a(op));
                const bool exists = done + i + 1 < count || ((done + i) << op->split_shift) + split <= last;
                add_product(halves, or_zeros(a[i], exists), b[i], 0);
                add_product(halves + 1, or_zeros(a[i], exists), b[i], 1);
            }
        }
    }
    const float amends = TRUNCATION_AMENDS * TRUNCATION_AMENDS;
    return rows_of_result((halves[0].line[0] + halves[1].line[0]) * amends,
                          (halves[0].line[1] + halves[1].line[1]) * amends, b_along);
}

// The two vectors that a lane finishes of the 16 × 16 block at (row, column).
typedef struct {
    uint row[2], column;
    bool live, is_second[2];
    Held held[2];
} Share;

// A lane without a second row does its first twice, since one branch around both lets them overlap. Rows
// two apart share their banks, so in local memory every other quad starts with its second.
INLINE Share prepare_share(const Context* c, const Op* op, Tile tile, uint row, uint column, bool wanted) {
    const bool along_depth = a_runs_along_depth(op), swaps = IS_HELD && !along_depth && ITEM / 4 % 2;
    const uint first = row + first_line(along_depth, ITEM % WARP), second = first + line_gap(along_depth);
    Share share = {0};
    share.column = column + ITEM % 4 * 4;
    share.live = wanted && first < tile.row_end && share.column < tile.column_end;
    UNROLL for (uint i = 0; i < 2; ++i) {
        share.is_second[i] = i != swaps && (op->rows % 4 == 0 || second < tile.row_end);
        share.row[i] = share.is_second[i] ? second : first;
    }
    if (share.live) {
        UNROLL for (uint i = 0; i < 2; ++i) {
            share.held[i] = prepare(c, op, share.row[i], share.column);
        }
    }
    return share;
}

INLINE void finish_share(const Context* c, const Op* op, const Share* share, Fragment sums) {
    if (share->live) {
        UNROLL for (uint i = 0; i < 2; ++i) {
            finish(c, op, share->row[i], share->column, share->held[i],
                   share->is_second[i] ? sums.second : sums.first);
        }
    }
}

// The first warp of each set of splits gets their total. Every work-item must call this.
INLINE Fragment add_splits(const Context* c, Fragment sums, uint split, uint splits) {
    c->scratch[ITEM] = sums.first;
    c->scratch[GROUP + ITEM] = sums.second;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (split == 0) {
        for (uint other = 1; other < splits; ++other) {
            sums.first += c->scratch[ITEM + other * WARP];
            sums.second += c->scratch[GROUP + ITEM + other * WARP];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sums;
}

INLINE void multiply_small(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(op->tile_columns, PANEL), splits = 1U << op->split_shift;
    const uint units = across * divide_up(op->tile_rows, PANEL) * splits;
    const uint steps = (divide_up(op->depth, PANEL) + splits - 1) >> op->split_shift;
    const uint warp = ROTATED_ITEM(op) / WARP, split = warp & (splits - 1);
    const uint at_once =
        BLOCKS_IN_FLIGHT == 1
            ? 1
            : LARGER(SMALLER(SMALLER(STEPS_IN_FLIGHT / steps, divide_up(units, WARPS)), BLOCKS_IN_FLIGHT), 1);
    ROLLED for (uint first = 0; first < units; first += at_once * WARPS) {
        // The assembler would keep a register that is not always set for the whole kernel.
        Share shares[BLOCKS_IN_FLIGHT] = {0};
        Fragment sums[BLOCKS_IN_FLIGHT] = {0};
        const bool busy = first + warp < units;
        if (busy) {
            UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
                if (i < at_once) {
                    const uint block = (first + i * WARPS + warp) >> op->split_shift;
                    const uint row = tile.row + block / across * PANEL,
                               column = tile.column + block % across * PANEL;
                    shares[i] = prepare_share(c, op, tile, row, column, split == 0);
                    sums[i] =
                        op->kind == OP_BACKWARD  ? sum_small(c, op, OP_BACKWARD, row, column, split, steps)
                        : op->kind == OP_FORWARD ? sum_small(c, op, OP_FORWARD, row, column, split, steps)
                                                 : sum_small(c, op, OP_GRADIENT, row, column, split, steps);
                }
            }
        }
        UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
            if (i < at_once && splits > 1) {
                sums[i] = add_splits(c, sums[i], split, splits);
            }
            if (i < at_once && busy) {
                finish_share(c, op, shares + i, sums[i]);
            }
        }
    }
}
