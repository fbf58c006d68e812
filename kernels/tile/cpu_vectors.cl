// The matrix tile for a CPU: one work-item keeps 4 × BLOCK_VECS vectors of sums in registers.
// Each sum runs through its depth in order, however the result is cut up.

// As many as leave registers for the operands: AVX2 has 16, AVX-512 and NEON have 32.
#define BLOCK_VECS (VEC == 8 ? 3 : 4)
#define BLOCK_ROWS 4
#define DEPTH_AT_ONCE 4
#define DEPTH_CHUNK (VEC == 16 ? 128 : 192) // a chunk of b stays in the first-level cache

typedef struct {
    Vec at[BLOCK_ROWS][BLOCK_VECS];
} Block;

INLINE void transpose(Vec square[VEC]) {
    UNROLL for (uint width = 1; width < VEC; width *= 2) {
        Vec dealt[VEC];
        UNROLL for (uint i = 0; i < VEC / 2; ++i) {
            dealt[i] = (Vec)(square[2 * i].even, square[2 * i + 1].even);
            dealt[i + VEC / 2] = (Vec)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        UNROLL for (uint i = 0; i < VEC; ++i) {
            square[i] = dealt[i];
        }
    }
}

// Copies a chunk of b so that the vectors of one depth lie side by side.
INLINE void pack_b(const Context* c, const Op* op, Vec packed[][BLOCK_VECS], uint column, uint vecs,
                   uint first, uint depth) {
    for (uint j = 0; j < vecs; ++j) {
        if (b_runs_along_depth(op)) {
            for (uint k = 0; k < depth; k += VEC) {
                global const float* from = cell(c, op->b, column + j * VEC, first + k);
                Vec square[VEC];
                UNROLL for (uint i = 0; i < VEC; ++i) {
                    square[i] = load(from + i * PANEL);
                }
                transpose(square);
                UNROLL for (uint i = 0; i < VEC; ++i) {
                    packed[k + i][j] = square[i];
                }
            }
        } else {
            global const float* from = cell(c, op->b, first, column + j * VEC);
            for (size_t k = 0; k < depth; k += DEPTH_AT_ONCE) {
                UNROLL for (uint next = 0; next < DEPTH_AT_ONCE; ++next) {
                    packed[k + next][j] = load(from + (k + next) * PANEL);
                }
            }
        }
    }
}

// `vecs` and `along_depth` are constants where this is inlined.
INLINE void accumulate(Block* result, const Block* start, global const float* a, uint panel_stride,
                       const Vec* b, uint depth, uint vecs, bool along_depth) {
    Vec sums[BLOCK_ROWS][BLOCK_VECS];
    UNROLL for (uint i = 0; i < BLOCK_ROWS; ++i) {
        UNROLL for (uint j = 0; j < BLOCK_VECS; ++j) {
            sums[i][j] = start && j < vecs ? start->at[i][j] : (Vec)(0.0f);
        }
    }
    // One plain loop, since any other shape makes the compiler spill the sums. Along a row it may
    // run past the depth, into the padding's zeros.
    const uint at_once = along_depth ? DEPTH_AT_ONCE : 1;
    uint k = 0;
    ROLLED do {
        UNROLL for (uint next = 0; next < DEPTH_AT_ONCE; ++next) {
            UNROLL for (uint i = 0; i < BLOCK_ROWS; ++i) {
                UNROLL for (uint j = 0; j < BLOCK_VECS; ++j) {
                    if (j < vecs && next < at_once) {
                        sums[i][j] = fma((Vec)(a[along_depth ? i * PANEL + next : i]),
                                         b[next * BLOCK_VECS + j], sums[i][j]);
                    }
                }
            }
        }
        k += at_once;
        b += at_once * BLOCK_VECS;
        a += !along_depth ? PANEL : (k % PANEL ? at_once : panel_stride + at_once - PANEL);
    }
    while (k < depth)
        ;
    UNROLL for (uint i = 0; i < BLOCK_ROWS; ++i) {
        UNROLL for (uint j = 0; j < BLOCK_VECS; ++j) {
            if (j < vecs) {
                result->at[i][j] = sums[i][j];
            }
        }
    }
}

INLINE void accumulate_any_width(Block* result, const Block* start, global const float* a, uint panel_stride,
                                 const Vec* b, uint depth, uint vecs, bool along_depth) {
    if (vecs == BLOCK_VECS) {
        accumulate(result, start, a, panel_stride, b, depth, BLOCK_VECS, along_depth);
    } else if (vecs == 1) {
        accumulate(result, start, a, panel_stride, b, depth, 1, along_depth);
    } else if (vecs == 2 || BLOCK_VECS == 3) {
        accumulate(result, start, a, panel_stride, b, depth, 2, along_depth);
    } else {
        accumulate(result, start, a, panel_stride, b, depth, 3, along_depth);
    }
}

INLINE void multiply_strip(const Context* c, const Op* op, uint first_row, uint row_end, uint column,
                           uint vecs) {
    Vec packed[DEPTH_CHUNK][BLOCK_VECS];
    Block unfinished[STRIP_ROWS / BLOCK_ROWS];
    for (uint k = 0; k < op->depth; k += DEPTH_CHUNK) {
        const uint depth = min(op->depth - k, (uint)DEPTH_CHUNK);
        const bool last = k + depth == op->depth;
        pack_b(c, op, packed, column, vecs, k, depth);
        for (uint row = first_row; row < row_end; row += BLOCK_ROWS) {
            Block* carried = unfinished + (row - first_row) / BLOCK_ROWS;
            Block* block = op->depth <= DEPTH_CHUNK ? unfinished : carried;
            global const float* a = operand_cell(c, op->a, a_runs_along_depth(op), row, k);
            accumulate_any_width(block, k ? carried : 0, a, op->a.panel_stride, packed[0], depth, vecs,
                                 a_runs_along_depth(op));
            if (!last) {
                continue;
            }
            const uint rows = min(row_end - row, (uint)BLOCK_ROWS);
            ROLLED for (uint j = 0; j < vecs; ++j) {
                const uint at = column + j * VEC;
                UNROLL_IF_KNOWN for (uint i = 0; i < BLOCK_ROWS; ++i) {
                    if (i < rows) {
                        finish(c, op, row + i, at, prepare(c, op, row + i, at), block->at[i][j]);
                    }
                }
            }
        }
    }
}

INLINE void multiply_kind(const Context* c, const Op* any, Tile tile, uint kind) {
    Op op = *any;
    op.kind = kind;
    for (uint row = tile.row; row < tile.row_end; row += STRIP_ROWS) {
        for (uint column = tile.column, vecs; column < tile.column_end; column += vecs * VEC) {
            // A block of one vector has too few sums to keep the multipliers busy, so none is left over.
            const uint left = divide_up(tile.column_end - column, VEC);
            vecs = left == BLOCK_VECS + 1 ? BLOCK_VECS - 1 : min(left, (uint)BLOCK_VECS);
            multiply_strip(c, &op, row, min(row + STRIP_ROWS, tile.row_end), column, vecs);
        }
    }
}

// A copy of the loops for each kind keeps the choice out of them.
INLINE void multiply(const Context* c, const Op* op, Tile tile) {
    if (op->kind == OP_FORWARD) {
        multiply_kind(c, op, tile, OP_FORWARD);
    } else if (op->kind == OP_BACKWARD) {
        multiply_kind(c, op, tile, OP_BACKWARD);
    } else if (op->kind == OP_LEARN) {
        multiply_kind(c, op, tile, OP_LEARN);
    } else {
        multiply_kind(c, op, tile, OP_GRADIENT);
    }
}
