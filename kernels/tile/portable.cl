// The matrix tile for any GPU. The work-group stages both operands in local memory and each
// work-item keeps 4 × 4 sums. A block too small for the group is split along its depth.

// Copies `lines` × `depth` cells of an operand into local memory, one depth a line of `stride` floats.
INLINE void stage_operand(const Context* c, local float* to, uint stride, Matrix from, bool along_depth,
                          uint first_line, uint lines, uint first_k, uint depth) {
    const uint blocks_across = lines / PANEL;
    _Pragma("unroll 4") for (uint quad = ITEM; quad < lines * depth / 4; quad += GROUP) {
        const uint block = quad / 64, down = quad / 4 % PANEL, across = quad % 4 * 4;
        const uint line = block % blocks_across * PANEL + (along_depth ? down : across);
        const uint k = block / blocks_across * PANEL + (along_depth ? across : down);
        const float4 values = load(operand_cell(c, from, along_depth, first_line + line, first_k + k));
        local float* place = to + k * stride + line;
        if (along_depth) {
            place[0] = values.x;
            place[stride] = values.y;
            place[2 * stride] = values.z;
            place[3 * stride] = values.w;
        } else {
            *(local float4*)place = values;
        }
    }
}

INLINE void multiply_block(const Context* c, const Op* op, uint first_row, uint rows, uint first_column,
                           uint columns) {
    const uint a_stride = op->block_rows + SCRATCH_SKEW, b_stride = op->block_columns + SCRATCH_SKEW;
    local float* a = (local float*)c->scratch;
    local float* b = a + op->depth_chunk * a_stride;

    const uint across = op->block_columns / 4, down = op->block_rows / 4, splits = 1U << op->split_shift;
    const uint my_column = ITEM % across * 4, my_row = ITEM / across % down * 4,
               my_split = ITEM / across / down;
    const bool busy = my_split < splits && my_row < rows && my_column < columns;

    float4 sums[4] = {(float4)(0.0f), (float4)(0.0f), (float4)(0.0f), (float4)(0.0f)};
    for (uint first_k = 0; first_k < op->depth; first_k += op->depth_chunk) {
        const uint depth = min(op->depth - first_k, op->depth_chunk);
        stage_operand(c, a, a_stride, op->a, a_runs_along_depth(op), first_row, round_up(rows, PANEL),
                      first_k, round_up(depth, PANEL));
        stage_operand(c, b, b_stride, op->b, b_runs_along_depth(op), first_column, round_up(columns, PANEL),
                      first_k, round_up(depth, PANEL));
        barrier(CLK_LOCAL_MEM_FENCE);
        _Pragma("unroll 4") for (uint k = busy ? my_split : depth; k < depth; k += splits) {
            const float4 left = *(local const float4*)(a + k * a_stride + my_row);
            const float4 right = *(local const float4*)(b + k * b_stride + my_column);
            sums[0] = fma(left.xxxx, right, sums[0]);
            sums[1] = fma(left.yyyy, right, sums[1]);
            sums[2] = fma(left.zzzz, right, sums[2]);
            sums[3] = fma(left.wwww, right, sums[3]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The sums meet in local memory, which also spreads the epilogue over the whole group.
    if (busy) {
        UNROLL for (uint i = 0; i < 4; ++i) {
            c->scratch[(my_split * op->block_rows + my_row + i) * across + my_column / 4] = sums[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ROLLED for (uint quad = ITEM; quad < rows * across; quad += GROUP) {
        const uint row = first_row + quad / across, column = first_column + quad % across * 4;
        if (column < first_column + columns) {
            const Held held = prepare(c, op, row, column);
            float4 total = c->scratch[quad];
            for (uint split = 1; split < splits; ++split) {
                total += c->scratch[split * op->block_rows * across + quad];
            }
            finish(c, op, row, column, held, total);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void multiply(const Context* c, const Op* op, Tile tile) {
    const uint across = divide_up(tile.column_end - tile.column, op->block_columns);
    const uint blocks = across * divide_up(tile.row_end - tile.row, op->block_rows);
    for (uint block = 0; block < blocks; ++block) {
        const uint row = tile.row + block / across * op->block_rows;
        const uint column = tile.column + block % across * op->block_columns;
        multiply_block(c, op, row, min(op->block_rows, tile.row_end - row), column,
                       min(op->block_columns, tile.column_end - column));
    }
}
