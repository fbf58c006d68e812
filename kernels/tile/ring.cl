// Feeds a tile of 128 × 128 sums through a ring of slots in local memory, which each hold one 16-deep step.
#define TILE_BLOCKS 8 // along each side
#define BLOCK_FLOATS (PANEL * PANEL)
#define SLOT_FLOATS (2 * TILE_BLOCKS * BLOCK_FLOATS)
#ifdef HOPPER
#define SLOTS HOPPER_SLOTS
#else
#define SLOTS (SCRATCH / SLOT_FLOATS)
#endif

INLINE local float* slot_of(const Context* c, uint step) {
    return (local float*)c->scratch + step % SLOTS * SLOT_FLOATS;
}

INLINE void stage_step(const Context* c, const Op* op, Tile tile, uint step, bool a_along, bool b_along) {
    const uint offset = ITEM * 4 % BLOCK_FLOATS;
    if (step < divide_up(op->depth, PANEL)) {
        UNROLL for (uint i = 0; i < TILE_BLOCKS; i += GROUP * 4 / BLOCK_FLOATS) {
            const uint block = i + ITEM * 4 / BLOCK_FLOATS;
            local float* to = slot_of(c, step) + block * BLOCK_FLOATS + STAGED_PLACE(offset);
            start_copy(to, block_at(c, op->a, a_along, tile.row + block * PANEL, op->rows, step) + offset);
            start_copy(to + SLOT_FLOATS / 2,
                       block_at(c, op->b, b_along, tile.column + block * PANEL, op->columns, step) + offset);
        }
    }
    END_COPY_BATCH();
}
