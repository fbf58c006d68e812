// The matrix tile for tensor cores. Each warp reads its operands straight into registers.
// Small products go 16 × 16 a warp and split their depth over warps; large ones go 64 × 32.
#define WARPS (GROUP / WARP)
#define STEPS_IN_FLIGHT 4 // 16-deep steps loaded before the first is used
#define LARGE_DOWN 4
#define LARGE_ACROSS 2

typedef struct {
    float4 line[2];
} Sums;

INLINE Sums no_sums(void) {
    const Sums sums = {{(float4)(0.0f), (float4)(0.0f)}};
    return sums;
}

INLINE void add_product(Sums* sums, Operand a, Operand b) {
    UNROLL for (uint part = 0; part < 2; ++part) {
        UNROLL for (uint line = 0; line < 2; ++line) {
            sums->line[line] = mma(sums->line[line], a, b, part, line);
        }
    }
}

INLINE Operand fetch_step(const Context* c, Matrix matrix, bool along_depth, uint line, uint step) {
    const uint stride = along_depth ? matrix.panel_stride : PANEL * PANEL;
    return fetch_operand(c->memory + operand_offset(matrix, along_depth, line, 0) + (size_t)step * stride,
                         along_depth);
}

INLINE Fragment sum_small(const Context* c, const Op* op, uint row, uint column, uint step, uint end,
                          bool a_along, bool b_along) {
    Sums sums = no_sums();
    ROLLED for (; step < end; step += STEPS_IN_FLIGHT) {
        Operand a[STEPS_IN_FLIGHT], b[STEPS_IN_FLIGHT];
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (step + i < end) {
                a[i] = fetch_step(c, op->a, a_along, row, step + i);
                b[i] = fetch_step(c, op->b, b_along, column, step + i);
            }
        }
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (step + i < end) {
                add_product(&sums, a[i], b[i]);
            }
        }
    }
    return rows_of_result(sums.line[0], sums.line[1], b_along);
}

// The two vectors that a lane finishes of the 16 × 16 block at (row, column).
typedef struct {
    uint row[2], column;
    bool live[2];
    Held held[2];
} Share;

INLINE Share prepare_share(const Context* c, const Op* op, Tile tile, uint row, uint column, bool wanted) {
    Share share;
    share.column = column + ITEM % 4 * 4;
    UNROLL for (uint i = 0; i < 2; ++i) {
        share.row[i] =
            row + first_line(a_runs_along_depth(op), ITEM % WARP) + i * line_gap(a_runs_along_depth(op));
        share.live[i] = wanted && share.row[i] < tile.row_end && share.column < tile.column_end;
        if (share.live[i]) {
            share.held[i] = prepare(c, op, share.row[i], share.column);
        }
    }
    return share;
}

INLINE void finish_share(const Context* c, const Op* op, const Share* share, Fragment sums) {
    UNROLL for (uint i = 0; i < 2; ++i) {
        if (share->live[i]) {
            finish(c, op, share->row[i], share->column, share->held[i], i ? sums.second : sums.first);
        }
    }
}

// The first warp of each set of splits gets their total. Every work-item must call this.
INLINE Fragment add_splits(const Context* c, Fragment sums, uint split, uint splits) {
    c->scratch[ITEM] = sums.first;
    c->scratch[GROUP + ITEM] = sums.second;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 1; other < (split ? 0 : splits); ++other) {
        sums.first += c->scratch[ITEM + other * WARP];
        sums.second += c->scratch[GROUP + ITEM + other * WARP];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sums;
}

INLINE void multiply_small(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(tile.column_end - tile.column, PANEL);
    const uint units = across * divide_up(tile.row_end - tile.row, PANEL) << op->split_shift;
    const uint steps = divide_up(op->depth, PANEL), splits = 1U << op->split_shift;
    const uint warp = (ITEM / WARP - op->first_warp) % WARPS, split = warp & (splits - 1);
    const uint step = split * steps >> op->split_shift, end = (split + 1) * steps >> op->split_shift;
    ROLLED for (uint first = 0; first < units; first += WARPS) {
        const bool busy = first + warp < units;
        const uint block = (first + warp) >> op->split_shift;
        const uint row = tile.row + block / across * PANEL, column = tile.column + block % across * PANEL;
        const Share share = prepare_share(c, op, tile, row, column, busy && split == 0);
        Fragment sums = {(float4)(0.0f), (float4)(0.0f)};
        if (busy) {
            sums = b_runs_along_depth(op)   ? sum_small(c, op, row, column, step, end, true, true)
                   : a_runs_along_depth(op) ? sum_small(c, op, row, column, step, end, true, false)
                                            : sum_small(c, op, row, column, step, end, false, false);
        }
        if (splits > 1) {
            sums = add_splits(c, sums, split, splits);
        }
        finish_share(c, op, &share, sums);
    }
}

typedef struct {
    Operand a[LARGE_DOWN], b[LARGE_ACROSS];
} LargeStep;

// Blocks past the edge repeat the last one, and their sums are dropped.
INLINE LargeStep fetch_large(const Context* c, const Op* op, uint row, uint column, uint step, bool a_along,
                             bool b_along) {
    LargeStep fetched;
    UNROLL for (uint i = 0; i < LARGE_DOWN; ++i) {
        fetched.a[i] =
            fetch_step(c, op->a, a_along, min(row + i * PANEL, (op->rows - 1) / PANEL * PANEL), step);
    }
    UNROLL for (uint j = 0; j < LARGE_ACROSS; ++j) {
        fetched.b[j] =
            fetch_step(c, op->b, b_along, min(column + j * PANEL, (op->columns - 1) / PANEL * PANEL), step);
    }
    return fetched;
}

INLINE void sum_large(const Context* c, const Op* op, Fragment* results, uint row, uint column, bool a_along,
                      bool b_along) {
    Sums sums[LARGE_DOWN * LARGE_ACROSS];
    UNROLL for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
        sums[i] = no_sums();
    }
    const uint steps = divide_up(op->depth, PANEL);
    LargeStep next = fetch_large(c, op, row, column, 0, a_along, b_along);
    ROLLED for (uint step = 0; step < steps; ++step) {
        const LargeStep now = next;
        next = fetch_large(c, op, row, column, min(step + 1, steps - 1), a_along, b_along);
        UNROLL for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
            add_product(sums + i, now.a[i / LARGE_ACROSS], now.b[i % LARGE_ACROSS]);
        }
    }
    UNROLL for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
        results[i] = rows_of_result(sums[i].line[0], sums[i].line[1], b_along);
    }
}

INLINE void multiply_large(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(tile.column_end - tile.column, LARGE_ACROSS * PANEL);
    const uint blocks = across * divide_up(tile.row_end - tile.row, LARGE_DOWN * PANEL);
    ROLLED for (uint block = ITEM / WARP; block < blocks; block += WARPS) {
        const uint row = tile.row + block / across * LARGE_DOWN * PANEL;
        const uint column = tile.column + block % across * LARGE_ACROSS * PANEL;
        Fragment results[LARGE_DOWN * LARGE_ACROSS];
        if (b_runs_along_depth(op)) {
            sum_large(c, op, results, row, column, true, true);
        } else if (a_runs_along_depth(op)) {
            sum_large(c, op, results, row, column, true, false);
        } else {
            sum_large(c, op, results, row, column, false, false);
        }
        UNROLL_IF_KNOWN for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
            const Share share = prepare_share(c, op, tile, row + i / LARGE_ACROSS * PANEL,
                                              column + i % LARGE_ACROSS * PANEL, true);
            finish_share(c, op, &share, results[i]);
        }
    }
}

INLINE void multiply(const Context* c, const Op* op, Tile tile) {
    if (op->block_rows > PANEL) {
        multiply_large(c, op, tile);
    } else {
        multiply_small(c, op, tile);
    }
}
