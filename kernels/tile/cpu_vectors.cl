// The matrix tile for a CPU.
// Each sum runs through its depth in order, however the result is cut up.

// `vecs` and `along_depth` are constants where this is inlined.
INLINE void accumulate(Line* result, const Line* start, working const float* a, uint panel_stride,
                       const Line* b, uint depth, bool along_depth, uint vecs) {
    Line sums[BLOCK_ROWS];
    copy_block(sums, start, BLOCK_ROWS, vecs);
    // One plain loop, since any other shape makes the compiler spill the sums. Along a row it may
    // run past the depth, into the padding's zeros.
    const uint at_once = along_depth ? DEPTH_AT_ONCE : 1;
    uint k = 0;
    ROLLED do {
        UNROLL for (uint next = 0; next < DEPTH_AT_ONCE; ++next) {
            UNROLL for (uint i = 0; i < BLOCK_ROWS; ++i) {
                if (next < at_once) {
                    add_multiple(sums[i], a[along_depth ? i * PANEL + next : i], b[next], vecs);
                }
            }
        }
        k += at_once;
        b += at_once;
        a += !along_depth ? PANEL : (k % PANEL ? at_once : panel_stride + at_once - PANEL);
    }
    while (k < depth)
        ;
    copy_block(result, sums, BLOCK_ROWS, vecs);
}

// A block's weights and moments arrive from the outer caches while its gradient is summed.
INLINE void ask_for_state(const Context* c, const Op* op, uint row, uint column, uint vecs) {
    for (uint array = 0; array <= (keeps_second_moment(op) ? STATE_SECOND_MOMENT : STATE_WEIGHTS); ++array) {
        for (uint right = 0; right < vecs * VEC; right += PANEL) {
            UNROLL for (uint i = 0; i < BLOCK_ROWS; ++i) {
                PREFETCH(state_of(op, cell(c, op->out, row, column + right), array) + i * PANEL);
            }
        }
    }
}

INLINE void multiply_strip(const Context* c, const Op* op, uint first_row, uint row_end, uint column,
                           uint vecs) {
    Line packed[DEPTH_CHUNK], unfinished[STRIP_ROWS];
    for (uint k = 0; k < op->depth; k += DEPTH_CHUNK) {
        const uint depth = min(op->depth - k, (uint)DEPTH_CHUNK);
        const bool last = k + depth == op->depth;
        pack_b(c, op, origin_of(op, 0), packed, column, vecs, k, depth);
        for (uint row = first_row; row < row_end; row += BLOCK_ROWS) {
            Line* carried = unfinished + (row - first_row);
            Line* block = op->depth <= DEPTH_CHUNK ? unfinished : carried;
            working const float* a = operand_cell(c, op->a, a_runs_along_depth(op), row, k);
            if (last && op->kind == OP_LEARN) {
                ask_for_state(c, op, row, column, vecs);
            }
            WITH_CONSTANT_VECS(vecs, accumulate(block, k ? carried : 0, a, op->a.panel_stride, packed, depth,
                                                a_runs_along_depth(op), known));
            if (!last) {
                continue;
            }
            const uint rows = min(row_end - row, (uint)BLOCK_ROWS);
            ROLLED for (uint j = 0; j < vecs; ++j) {
                const uint at = column + j * VEC;
                UNROLL_IF_KNOWN for (uint i = 0; i < BLOCK_ROWS; ++i) {
                    if (i < rows) {
                        finish(c, op, row + i, at, prepare(c, op, row + i, at), block[i][j]);
                    }
                }
            }
        }
    }
}

INLINE void multiply_kind(const Context* c, const Op* any, Tile tile, uint kind, bool convolves) {
    Op op = *any;
    op.kind = kind;
    op.flags = convolves ? op.flags | FLAG_WINDOWS : op.flags & ~FLAG_WINDOWS;
    for (uint row = tile.row, row_end; row < tile.row_end; row = row_end) {
        row_end = min(row + STRIP_ROWS, tile.row_end);
        if (convolves && kind == OP_GRADIENT) {
            row_end = min(row_end, origin_of(&op, row).row + op.image.slice_rows);
        }
        for (uint column = tile.column, vecs; column < tile.column_end; column += vecs * VEC) {
            // A block of one vector has too few sums to keep the multipliers busy, so none is left over.
            const uint left = divide_up(tile.column_end - column, VEC);
            vecs = left == BLOCK_VECS + 1 ? BLOCK_VECS - 1 : min(left, (uint)BLOCK_VECS);
            if (!convolves) {
                multiply_strip(c, &op, row, row_end, column, vecs);
            } else if (kind == OP_GRADIENT) {
                correlate_strip(c, &op, row, row_end, column, vecs);
            } else {
                convolve_strip(c, &op, row, row_end, column, vecs);
            }
        }
    }
}

// A copy of the loops for each kind keeps the choice out of them.
INLINE void multiply(const Context* c, const Op* op, Tile tile) {
    if (has_windows(op)) {
        multiply_kind(c, op, tile, op->kind, true);
    } else if (op->kind == OP_FORWARD) {
        multiply_kind(c, op, tile, OP_FORWARD, false);
    } else if (op->kind == OP_BACKWARD) {
        multiply_kind(c, op, tile, OP_BACKWARD, false);
    } else if (op->kind == OP_LEARN) {
        multiply_kind(c, op, tile, OP_LEARN, false);
    } else {
        multiply_kind(c, op, tile, OP_GRADIENT, false);
    }
}
