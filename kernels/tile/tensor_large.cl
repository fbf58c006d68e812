// The matrix tile for tensor cores, where throughput counts: 128 × 128 sums a work-group.
#define STEPS_AHEAD (SLOTS - 1 + OPERANDS_OUTLIVE_SLOT)

#ifdef SPECIALIZED
#define UNROLL_RING _Pragma("unroll 3") // one turn, so that slots are known
#else
#define UNROLL_RING ROLLED
#endif

INLINE uint first_block_down(void) {
    return ITEM / WARP / (TILE_BLOCKS / WARP_ACROSS) * WARP_DOWN;
}

INLINE uint first_block_across(void) {
    return ITEM / WARP % (TILE_BLOCKS / WARP_ACROSS) * WARP_ACROSS;
}

INLINE WarpStep fetch_large(const Context* c, uint step, bool a_along, bool b_along) {
    WarpStep fetched;
    UNROLL for (uint i = 0; i < WARP_DOWN; ++i) {
        fetched.a[i] =
            fetch_staged_operand(slot_of(c, step) + (first_block_down() + i) * BLOCK_FLOATS, a_along);
    }
    UNROLL for (uint j = 0; j < WARP_ACROSS; ++j) {
        fetched.b[j] = fetch_staged_operand(
            slot_of(c, step) + (TILE_BLOCKS + first_block_across() + j) * BLOCK_FLOATS, b_along);
    }
    return fetched;
}

// This also moves each value, once, into the register where the instruction wants it.
INLINE WarpStep amended_step(WarpStep step) {
    UNROLL for (uint i = 0; i < WARP_DOWN; ++i) {
        step.a[i] = amended_operand(step.a[i]);
    }
    UNROLL for (uint j = 0; j < WARP_ACROSS; ++j) {
        step.b[j] = amended_operand(step.b[j]);
    }
    return step;
}

INLINE void sum_large(const Context* c, const Op* op, Tile tile, Fragment* results, bool a_along,
                      bool b_along) {
    Sums sums[WARP_BLOCKS];
    UNROLL for (uint i = 0; i < WARP_BLOCKS; ++i) {
        sums[i] = no_sums();
    }
    UNROLL for (uint step = 0; step < STEPS_AHEAD; ++step) {
        stage_step(c, op, tile, step, a_along, b_along);
    }
    WAIT_FOR_COPIES(STEPS_AHEAD - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    WarpStep now = amended_step(fetch_large(c, 0, a_along, b_along));
    UNROLL_RING for (uint step = 0; step < divide_up(op->depth, PANEL); ++step) {
        WAIT_FOR_COPIES(STEPS_AHEAD - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        const WarpStep next = fetch_large(c, step + 1, a_along, b_along);
        stage_step(c, op, tile, step + STEPS_AHEAD, a_along, b_along);
        add_step(sums, &now, WARP_ACROSS);
        now = amended_step(next);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint i = 0; i < WARP_BLOCKS; ++i) {
        results[i] = rows_of_result(sums[i].line[0], sums[i].line[1], b_along);
    }
}

INLINE void multiply_large(const Context* c, const Op* op, Tile tile) {
    Fragment results[WARP_BLOCKS];
    sum_large(c, op, tile, results, a_runs_along_depth(op), b_runs_along_depth(op));
    finish_blocks(c, op, tile, tile.row + first_block_down() * PANEL,
                  tile.column + first_block_across() * PANEL, WARP_ACROSS, results);
}
