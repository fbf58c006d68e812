// Products for a batch of one sample, where a tile would be mostly padding. They read the weights in place.
INLINE bool is_thin(const Op* op) {
    return op->flags & FLAG_THIN;
}

#if GROUP > 1
// Each work-item has four columns of a few rows of weights, the same ones going forward and learning. So a
// work-group that takes many steps alone can keep them in registers, if no other op reads them.
#define THIN_ROWS GROUP // of weights, in one turn

// Up to three rows past the last are zeros, and stay so.
#define FOR_MY_WEIGHT_ROWS(turn, row, first, count)                                                          \
    UNROLL_ON_GPU for (uint turn = 0, row = (first) + ITEM / 4 * 4; turn < divide_up(count, THIN_ROWS);      \
                       ++turn, row += THIN_ROWS)

// A compiler that knows the sizes sees that only the last turn needs a branch.
INLINE bool is_past(uint turn, uint row, uint first, uint end) {
    return first + (turn + 1) * THIN_ROWS > end && row >= end;
}

INLINE float part_of(float4 four, uint i) {
    return i < 2 ? (i ? four.y : four.x) : (i == 2 ? four.z : four.w);
}

// This work-item's share of the sums, which `reduce` adds up.
INLINE float4 thin_sums(const Context* c, const Op* op, uint column) {
    float4 sums[2] = {(float4)(0.0f), (float4)(0.0f)};
    FOR_MY_WEIGHT_ROWS (turn, row, 0, op->depth) {
        if (is_past(turn, row, 0, op->depth)) {
            continue;
        }
        const float4 inputs = load(cell(c, op->a, 0, row));
        UNROLL for (uint i = 0; i < 4; ++i) {
            const float4 weights =
                IS_KEPT(op) ? c->kept[4 * turn + i] : load(cell(c, op->b, row + i, column));
            sums[i % 2] = fma((float4)(part_of(inputs, i)), weights, sums[i % 2]);
        }
    }
    return sums[0] + sums[1];
}

INLINE void learn_thin_panel(const Context* c, const Op* op, Tile tile, uint column) {
    const float4 deltas = load(cell(c, op->b, 0, column));
    FOR_MY_WEIGHT_ROWS (turn, row, tile.row, op->tile_rows) {
        if (is_past(turn, row, tile.row, tile.row_end)) {
            continue;
        }
        const float4 inputs = load(cell(c, op->a, 0, row));
        Held held[4];
        UNROLL for (uint i = 0; i < 4; ++i) {
            held[i] = prepare(c, op, row + i, column);
        }
        UNROLL for (uint i = 0; i < 4; ++i) {
            const float4 gradient = part_of(inputs, i) * deltas;
            if (IS_KEPT(op)) {
                held[i].value = c->kept[4 * turn + i];
                c->kept[4 * turn + i] =
                    stepped(c, op, row + i, cell(c, op->out, row + i, column), held[i], gradient);
            } else {
                finish(c, op, row + i, column, held[i], gradient);
            }
        }
    }
}

// Before the first step or after the last. `op` is the one that learns them.
INLINE void move_kept_weights(const Context* c, Op op, bool into_registers) {
    FOR_MY_WEIGHT_ROWS (turn, row, 0, op.rows) {
        if (is_past(turn, row, 0, op.rows)) {
            continue;
        }
        UNROLL for (uint i = 0; i < 4; ++i) {
            working float* at = cell(c, op.out, row + i, ITEM % 4 * 4);
            if (into_registers) {
                c->kept[4 * turn + i] = load(at);
            } else {
                store(at, c->kept[4 * turn + i]);
            }
        }
    }
}

#else
// A panel at a time, so that each cache line is fetched once.
INLINE void forward_thin(const Context* c, const Op* any, Tile tile) {
    Op op = *any;
    op.kind = OP_FORWARD;
    for (uint panel = tile.column; panel < tile.column_end; panel += PANEL) {
        Vec sums[4][PANEL / VEC] = {0};
        for (uint first = 0; first < op.depth; first += 4) {
            working const float* inputs = cell(c, op.a, 0, first);
            working const float* weights = cell(c, op.b, first, panel);
            UNROLL for (uint i = 0; i < 4 * PANEL / VEC; ++i) {
                Vec* sum = &sums[i * VEC / PANEL][i % (PANEL / VEC)];
                *sum = fma((Vec)(inputs[i * VEC / PANEL]), load(weights + i * VEC), *sum);
            }
        }
        Vec totals[PANEL / VEC];
        UNROLL for (uint j = 0; j < PANEL / VEC; ++j) {
            totals[j] = (sums[0][j] + sums[1][j]) + (sums[2][j] + sums[3][j]);
        }
        ROLLED for (uint column = panel; column < min(panel + PANEL, tile.column_end); column += VEC) {
            finish(c, &op, 0, column, prepare(c, &op, 0, column), totals[(column - panel) / VEC]);
        }
    }
}

// From the last row up, since those are still in the cache, and the next step starts with the first.
INLINE void learn_thin_panel(const Context* c, const Op* op, Tile tile, uint first) {
    Vec deltas[PANEL / VEC];
    UNROLL for (uint j = 0; j < PANEL / VEC; ++j) {
        deltas[j] = load(cell(c, op->b, 0, first + j * VEC));
    }
    for (uint row = round_up(tile.row_end, 4); row > tile.row;) {
        row -= 4;
        working const float* inputs = cell(c, op->a, 0, row);
        UNROLL_IF_KNOWN for (size_t i = 0; i < 4 * PANEL / VEC; ++i) {
            const uint down = i * VEC / PANEL, column = first + i * VEC % PANEL;
            if (column < tile.column_end) {
                finish(c, op, row + down, column, prepare(c, op, row + down, column),
                       inputs[down] * deltas[i % (PANEL / VEC)]);
            }
        }
    }
}
#endif

INLINE void learn_thin(const Context* c, const Op* any, Tile tile) {
    Op op = *any;
    op.kind = any->kind == OP_LEARN ? OP_LEARN : OP_GRADIENT;
    ROLLED for (uint right = 0; right < op.tile_columns && tile.column + right < tile.column_end;
                right += PANEL) {
        learn_thin_panel(c, &op, tile, tile.column + right + ITEM % 4 * 4);
    }
}
