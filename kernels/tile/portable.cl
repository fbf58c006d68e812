// The matrix tile for any GPU. The work-group stages both operands in local memory and each
// work-item keeps 4 × 4 or 8 × 4 sums. A block too small for the group is split along its depth.

// A work-item's part in bringing each chunk of the operands to local memory: four cells of a few
// 16 × 16 blocks. They wait in registers while the chunk before them is multiplied.
#define QUADS_IN_BLOCK (PANEL * PANEL / 4)

typedef struct {
    working const float* from; // in the first chunk
    uint from_stride;          // from one 16-deep step to the next
    uint step;                 // within the chunk
    uint to, to_stride;        // where a line of local memory holds one depth
    uint line;                 // of the operand
    bool is_a, along_depth;
} Route;

INLINE uint a_stride_of(const Op* op) {
    return op->block_rows + SCRATCH_SKEW;
}

INLINE uint b_stride_of(const Op* op) {
    return op->block_columns + SCRATCH_SKEW;
}

INLINE Route route_of(const Context* c, const Op* op, uint first_row, uint first_column, uint turn) {
    const uint block = (turn * GROUP + ITEM) / QUADS_IN_BLOCK,
               blocks_in_step = (op->block_rows + op->block_columns) / PANEL;
    const uint down = ITEM / 4 % PANEL, across = ITEM % 4 * 4;
    const bool is_a = block % blocks_in_step * PANEL < op->block_rows;
    const uint line = block % blocks_in_step * PANEL - (is_a ? 0 : op->block_rows);
    Route route;
    route.along_depth = is_a ? a_runs_along_depth(op) : b_runs_along_depth(op);
    route.is_a = is_a;
    route.line =
        is_a ? existing_block(first_row + line, op->rows) : existing_block(first_column + line, op->columns);
    route.step = block / blocks_in_step;
    route.from = down * PANEL + across +
                 (is_a ? block_at(c, op->a, route.along_depth, first_row + line, op->rows, 0)
                       : block_at(c, op->b, route.along_depth, first_column + line, op->columns, 0));
    route.from_stride = !route.along_depth ? PANEL * PANEL : (is_a ? op->a.panel_stride : op->b.panel_stride);
    route.to_stride = is_a ? a_stride_of(op) : b_stride_of(op);
    route.to = (is_a ? 0 : op->depth_chunk * a_stride_of(op)) + line + (route.along_depth ? down : across) +
               (route.step * PANEL + (route.along_depth ? across : down)) * route.to_stride;
    return route;
}

INLINE uint turns_of(const Op* op) {
    return divide_up((op->block_rows + op->block_columns) * op->depth_chunk / 4, GROUP);
}

INLINE working const float* quad_in_windows(const Context* c, const Op* op, Origin origin, Route route,
                                            uint step) {
    const uint across = ITEM % 4 * 4;
    const uint line = route.line + (route.along_depth ? 0 : across),
               k = step * PANEL + (route.along_depth ? across : 0);
    return c->memory + ITEM / 4 % PANEL * PANEL +
           offset_of(route.is_a ? place_in_a(c, op, origin, line, k) : place_in_b(c, op, origin, line, k));
}

INLINE void fetch_chunk(const Context* c, const Op* op, Origin origin, const Route* routes, float4* quads,
                        uint first_k) {
    working const float* from[QUADS_IN_FLIGHT] = {0};
    UNROLL for (uint turn = 0; turn < QUADS_IN_FLIGHT; ++turn) {
        if (turn < turns_of(op)) {
            const uint step = SMALLER(first_k / PANEL + routes[turn].step, (op->depth - 1) / PANEL);
            from[turn] = has_windows(op) ? quad_in_windows(c, op, origin, routes[turn], step)
                                         : routes[turn].from + (size_t)step * routes[turn].from_stride;
        }
    }
    UNROLL for (uint turn = 0; turn < QUADS_IN_FLIGHT; ++turn) {
        if (turn < turns_of(op)) {
            quads[turn] = load(from[turn]);
        }
    }
}

INLINE void stage_chunk(const Context* c, const Op* op, const Route* routes, const float4* quads) {
    UNROLL for (uint turn = 0; turn < QUADS_IN_FLIGHT; ++turn) {
        const Route route = routes[turn];
        if (turn < turns_of(op) && route.step * PANEL < op->depth_chunk) {
            local float* to = (local float*)c->scratch + route.to;
            if (route.along_depth) {
                to[0] = quads[turn].x;
                to[route.to_stride] = quads[turn].y;
                to[2 * route.to_stride] = quads[turn].z;
                to[3 * route.to_stride] = quads[turn].w;
            } else {
                *(local float4*)to = quads[turn];
            }
        }
    }
}

// A tall block has two halves, and each work-item has sums in both.
INLINE bool is_tall(const Op* op) {
    return op->block_rows * op->block_columns > 16 * GROUP;
}

INLINE float4 total_of_splits(const Context* c, const Op* op, uint row, uint column) {
    local const float4* sums = c->scratch + (row * op->block_columns + column) / 4;
    float4 total = *sums;
    for (uint split = 1; split < 1U << op->split_shift; ++split) {
        total += sums[split * op->block_rows * op->block_columns / 4];
    }
    return total;
}

INLINE void finish_block(const Context* c, const Op* op, Tile block) {
    const uint across = op->block_columns / 4;
    ROLLED for (uint quad = ITEM; quad < (block.row_end - block.row) * across; quad += GROUP) {
        const uint down = quad / across, right = quad % across * 4;
        if (block.column + right < block.column_end) {
            const Held held = prepare(c, op, block.row + down, block.column + right);
            finish(c, op, block.row + down, block.column + right, held, total_of_splits(c, op, down, right));
        }
    }
}

INLINE void finish_block_of_pixels(const Context* c, const Op* op, Tile block) {
    const uint across = op->block_columns / 4;
    ROLLED for (uint quad = ITEM; quad < (block.row_end - block.row) / 4 * across; quad += GROUP) {
        const uint down = quad / across / PANEL * QUAD_ROWS + quad / across % PANEL,
                   right = quad % across * 4;
        if (block.column + right < block.column_end) {
            float4 sums[4];
            UNROLL for (uint i = 0; i < 4; ++i) {
                sums[i] = total_of_splits(c, op, down + i * PANEL, right);
            }
            finish_windows(c, op, block.row + down, block.column + right, sums);
        }
    }
}

// A work-item's first row and column in the block, and its turn among those that split the depth.
typedef struct {
    uint row, column, split;
} Share;

// Neighbours take two rows by two columns, since local memory serves two that read one address at once.
INLINE Share my_share(const Op* op) {
    const uint across = op->block_columns / 4, down = op->block_rows / 4 >> is_tall(op);
    const Share share = {(ITEM / 2 / across * 2 + ITEM % 2) % down * 4, ITEM / 2 % across * 4,
                         ITEM / across / down};
    return share;
}

INLINE void add_products(float4* sums, float4 left, float4 right) {
    sums[0] = fma(left.xxxx, right, sums[0]);
    sums[1] = fma(left.yyyy, right, sums[1]);
    sums[2] = fma(left.zzzz, right, sums[2]);
    sums[3] = fma(left.wwww, right, sums[3]);
}

INLINE void add_depth(const Context* c, const Op* op, Share mine, uint turn, float4* sums) {
    const uint k = (turn << op->split_shift) + mine.split;
    local const float* a = (local float*)c->scratch + k * a_stride_of(op) + mine.row;
    const float4 right = *(local const float4*)((local float*)c->scratch + op->depth_chunk * a_stride_of(op) +
                                                k * b_stride_of(op) + mine.column);
    add_products(sums, *(local const float4*)a, right);
    if (is_tall(op)) {
        add_products(sums + 4, *(local const float4*)(a + op->block_rows / 2), right);
    }
}

// The cells between the depth and the end of its block are zeros.
INLINE void add_chunk(const Context* c, const Op* op, Share mine, uint depth, float4* sums) {
    const uint turns = (depth + (1U << op->split_shift) - 1) >> op->split_shift;
    uint turn = 0;
    // Long code pays only where a block has much work.
    ROLLED for (; IS_KNOWN && op->split_shift < 2 && turn + PANEL <= turns; turn += PANEL) {
        UNROLL for (uint i = 0; i < PANEL; ++i) {
            add_depth(c, op, mine, turn + i, sums);
        }
    }
    _Pragma("unroll 4") for (; turn < turns; ++turn) {
        add_depth(c, op, mine, turn, sums);
    }
}

INLINE void multiply_block(const Context* c, const Op* op, uint first_row, uint rows, uint first_column,
                           uint columns) {
    Route routes[QUADS_IN_FLIGHT];
    UNROLL for (uint turn = 0; turn < QUADS_IN_FLIGHT; ++turn) {
        routes[turn] = route_of(c, op, first_row, first_column, turn);
    }
    float4 quads[QUADS_IN_FLIGHT] = {0};
    const Origin origin = origin_of(op, first_row);
    fetch_chunk(c, op, origin, routes, quads, 0);

    const Share mine = my_share(op);
    const bool busy = mine.split < 1U << op->split_shift && mine.row < rows && mine.column < columns;
    float4 sums[8] = {0};
    ROLLED for (uint first_k = 0; first_k < op->depth; first_k += op->depth_chunk) {
        stage_chunk(c, op, routes, quads);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first_k + op->depth_chunk < op->depth) {
            fetch_chunk(c, op, origin, routes, quads, first_k + op->depth_chunk);
        }
        add_chunk(c, op, mine, busy ? SMALLER(op->depth - first_k, op->depth_chunk) : 0, sums);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The sums meet in local memory, which also spreads the epilogue over the whole group.
    const uint at_once = op->block_rows >> is_tall(op);
    ROLLED for (uint down = 0; down < op->block_rows; down += at_once) {
        UNROLL for (uint i = 0; i < 4; ++i) {
            if (busy) {
                c->scratch[((mine.split * op->block_rows + mine.row + i) * op->block_columns + mine.column) /
                           4] = down > 0 ? sums[4 + i] : sums[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const Tile block = {first_row + down, first_row + clamp(rows, down, down + at_once), first_column,
                            first_column + columns};
        if (has_windows(op)) {
            finish_block_of_pixels(c, op, block);
        } else {
            finish_block(c, op, block);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

INLINE void multiply(const Context* c, const Op* op, Tile tile) {

    const uint across = divide_up(op->tile_columns, op->block_columns);
    ROLLED for (uint block = 0; block < across * divide_up(op->tile_rows, op->block_rows); ++block) {
        const uint row = tile.row + block / across * op->block_rows;
        const uint column = tile.column + block % across * op->block_columns;
        multiply_block(c, op, row, SMALLER(op->block_rows, tile.row_end - row), column,
                       SMALLER(op->block_columns, tile.column_end - column));
    }
}
