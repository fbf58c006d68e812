// The matrix tile for tensor cores. Each warp reads its operands straight into registers.
// Small products go 16 × 16 a warp and split their depth over warps; large ones go 64 × 32.
#define WARPS (GROUP / WARP)
#define LARGE_DOWN 4
#define LARGE_ACROSS 2

// Loads are started this many 16-deep steps, or this many blocks, before their use. Only with known
// sizes are there registers to spare.
#ifdef SPECIALIZED
#ifndef STEPS_IN_FLIGHT
#define STEPS_IN_FLIGHT (GROUP > 256 ? 4 : 8)
#endif
#define BLOCKS_IN_FLIGHT (GROUP > 256 ? 2 : 4)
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

// Lines past the edge repeat the last block, and their sums are dropped. Steps past it are zeros.
INLINE Operand fetch_step(const Context* c, Matrix matrix, bool along_depth, uint line, uint lines, uint step, bool exists) {
    const uint stride = along_depth ? matrix.panel_stride : PANEL * PANEL;
    global const float* first = operand_cell(c, matrix, along_depth, min(line, (lines - 1) / PANEL * PANEL), 0);
    return fetch_operand(first + (size_t)step * stride, along_depth, exists);
}

// `count` steps from `first` on, of the block at (row, column).
INLINE Fragment sum_small(const Context* c, const Op* op, uint row, uint column, uint first, uint count, bool a_along, bool b_along) {
    const uint steps = divide_up(op->depth, PANEL);
    Operand a[STEPS_IN_FLIGHT], b[STEPS_IN_FLIGHT];
    Sums halves[2] = {no_sums(), no_sums()}; // Two chains, since an instruction takes long to finish.
    ROLLED for (uint done = 0; done < count; done += STEPS_IN_FLIGHT) {
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (done + i < count) {
                const uint step = first + done + i;
                const bool exists = op->split_shift == 0 || step < steps;
                a[i] = fetch_step(c, op->a, a_along, row, op->rows, step, exists);
                b[i] = fetch_step(c, op->b, b_along, column, op->columns, step, exists);
            }
        }
        UNROLL for (uint i = 0; i < STEPS_IN_FLIGHT; ++i) {
            if (done + i < count) {
                add_product(halves, a[i], b[i], 0);
                add_product(halves + 1, a[i], b[i], 1);
            }
        }
    }
    return rows_of_result(halves[0].line[0] + halves[1].line[0], halves[0].line[1] + halves[1].line[1], b_along);
}

// The two vectors that a lane finishes of the 16 × 16 block at (row, column).
typedef struct {
    uint row[2], column;
    bool live[2];
    Held held[2];
} Share;

INLINE Share prepare_share(const Context* c, const Op* op, Tile tile, uint row, uint column, bool wanted) {
    const bool along_depth = a_runs_along_depth(op);
    Share share;
    share.column = column + ITEM % 4 * 4;
    UNROLL for (uint i = 0; i < 2; ++i) {
        share.row[i] = row + first_line(along_depth, ITEM % WARP) + i * line_gap(along_depth);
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
    const uint at_once = BLOCKS_IN_FLIGHT == 1 ? 1 : LARGER(SMALLER(SMALLER(STEPS_IN_FLIGHT / steps, divide_up(units, WARPS)), BLOCKS_IN_FLIGHT), 1);
    ROLLED for (uint first = 0; first < units; first += at_once * WARPS) {
        Share shares[BLOCKS_IN_FLIGHT];
        Fragment sums[BLOCKS_IN_FLIGHT];
        const bool busy = first + warp < units;
        if (busy) {
            UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
                if (i < at_once) {
                    const uint block = (first + i * WARPS + warp) >> op->split_shift;
                    const uint row = tile.row + block / across * PANEL, column = tile.column + block % across * PANEL;
                    shares[i] = prepare_share(c, op, tile, row, column, split == 0);
                    sums[i] = b_runs_along_depth(op)   ? sum_small(c, op, row, column, split * steps, steps, true, true)
                              : a_runs_along_depth(op) ? sum_small(c, op, row, column, split * steps, steps, true, false)
                                                       : sum_small(c, op, row, column, split * steps, steps, false, false);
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

typedef struct {
    Operand a[LARGE_DOWN], b[LARGE_ACROSS];
} LargeStep;

INLINE LargeStep fetch_large(const Context* c, const Op* op, uint row, uint column, uint step, bool a_along, bool b_along) {
    const bool exists = step < divide_up(op->depth, PANEL);
    LargeStep fetched;
    UNROLL for (uint i = 0; i < LARGE_DOWN; ++i) {
        fetched.a[i] = fetch_step(c, op->a, a_along, row + i * PANEL, op->rows, step, exists);
    }
    UNROLL for (uint j = 0; j < LARGE_ACROSS; ++j) {
        fetched.b[j] = fetch_step(c, op->b, b_along, column + j * PANEL, op->columns, step, exists);
    }
    return fetched;
}

INLINE void sum_large(const Context* c, const Op* op, Fragment* results, uint row, uint column, bool a_along, bool b_along) {
    Sums sums[LARGE_DOWN * LARGE_ACROSS];
    UNROLL for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
        sums[i] = no_sums();
    }
    LargeStep ring[2] = {fetch_large(c, op, row, column, 0, a_along, b_along)};
    ROLLED for (uint step = 0; step < divide_up(op->depth, PANEL); step += 2) {
        UNROLL for (uint now = 0; now < 2; ++now) {
            ring[1 - now] = fetch_large(c, op, row, column, step + now + 1, a_along, b_along);
            UNROLL for (uint i = 0; i < 2 * LARGE_DOWN * LARGE_ACROSS; ++i) {
                const uint block = i % (LARGE_DOWN * LARGE_ACROSS), part = i / (LARGE_DOWN * LARGE_ACROSS);
                add_product(sums + block, ring[now].a[block / LARGE_ACROSS], ring[now].b[block % LARGE_ACROSS], part);
            }
        }
    }
    UNROLL for (uint i = 0; i < LARGE_DOWN * LARGE_ACROSS; ++i) {
        results[i] = rows_of_result(sums[i].line[0], sums[i].line[1], b_along);
    }
}

INLINE void multiply_large(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(op->tile_columns, LARGE_ACROSS * PANEL);
    const uint blocks = across * divide_up(op->tile_rows, LARGE_DOWN * PANEL);
    ROLLED for (uint block = ITEM / WARP; block < blocks; block += WARPS) {
        const uint row = tile.row + block / across * LARGE_DOWN * PANEL;
        const uint column = tile.column + block % across * LARGE_ACROSS * PANEL;
        if (row >= tile.row_end || column >= tile.column_end) {
            continue;
        }
        Fragment results[LARGE_DOWN * LARGE_ACROSS];
        if (b_runs_along_depth(op)) {
            sum_large(c, op, results, row, column, true, true);
        } else if (a_runs_along_depth(op)) {
            sum_large(c, op, results, row, column, true, false);
        } else {
            sum_large(c, op, results, row, column, false, false);
        }
        UNROLL_IF_KNOWN for (uint first = 0; first < LARGE_DOWN * LARGE_ACROSS; first += BLOCKS_IN_FLIGHT) {
            Share shares[BLOCKS_IN_FLIGHT];
            UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
                shares[i] = prepare_share(c, op, tile, row + (first + i) / LARGE_ACROSS * PANEL, column + (first + i) % LARGE_ACROSS * PANEL, true);
            }
            UNROLL for (uint i = 0; i < BLOCKS_IN_FLIGHT; ++i) {
                finish_share(c, op, shares + i, results[first + i]);
            }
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
