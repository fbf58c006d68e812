// Products too small and shallow to repay a GPU's tile. A work-item reads in place what its four sums need,
// and waits for no other.

// Line `line` of an operand at four depths from k.
INLINE float4 four_depths(const Context* c, Matrix matrix, bool along_depth, uint line, uint k) {
    working const float* at = operand_cell(c, matrix, along_depth, line, k);
    return along_depth ? load(at) : (float4)(at[0], at[PANEL], at[2 * PANEL], at[3 * PANEL]);
}

// The cells between the depth and the end of its block are zeros.
INLINE float4 sums_in_place(const Context* c, const Op* op, uint row, uint column) {
    float4 sums = 0.0f;
    UNROLL_ON_GPU for (uint k = 0; k < op->depth; k += 4) {
        const float4 left = four_depths(c, op->a, a_runs_along_depth(op), row, k);
        working const float* at = operand_cell(c, op->b, b_runs_along_depth(op), column, k);
        const float4 b0 = load(at), b1 = load(at + PANEL), b2 = load(at + 2 * PANEL),
                     b3 = load(at + 3 * PANEL);
        const bool turned = b_runs_along_depth(op);
        sums = fma(left.xxxx, turned ? (float4)(b0.x, b1.x, b2.x, b3.x) : b0, sums);
        sums = fma(left.yyyy, turned ? (float4)(b0.y, b1.y, b2.y, b3.y) : b1, sums);
        sums = fma(left.zzzz, turned ? (float4)(b0.z, b1.z, b2.z, b3.z) : b2, sums);
        sums = fma(left.wwww, turned ? (float4)(b0.w, b1.w, b2.w, b3.w) : b3, sums);
    }
    return sums;
}

INLINE void multiply_in_place(const Context* c, const Op* op, Tile tile) {
    // A 16 × 16 block takes two warps here.
    const uint item = (ITEM - 2 * op->first_warp * WARP) % GROUP;
    const uint quads = op->tile_rows * round_up(op->tile_columns, PANEL) / 4;
    ROLLED for (uint first = 0; first < quads; first += GROUP) {
        const uint quad = first + item;
        const uint row = tile.row + quad / 4 % op->tile_rows,
                   column = tile.column + quad / 4 / op->tile_rows * PANEL + quad % 4 * 4;
        if (row < tile.row_end && column < tile.column_end) {
            const Held held = prepare(c, op, row, column);
            finish(c, op, row, column, held, sums_in_place(c, op, row, column));
        }
    }
}
