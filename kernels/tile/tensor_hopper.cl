// The large tile on Hopper, whose wgmma takes b from local memory and runs in the background. Each warp has
// 16 rows, and lays out one block of b for all, register by register as mma would take it. So each sum
// gets the same terms in the same order as in tensor_large.cl, and the same bits.
#define TURN_STEPS 2 // between two barriers
#define TURN_PARTS (TURN_STEPS * PARTS)
#define PART_WORDS (TILE_BLOCKS * 4 * WARP)
// A turn is laid out while the last is multiplied, and other warps may still be at the one before.
#define TURNS_LAID_OUT 3

#define SUMS_TEXT                                                                                            \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, "             \
    "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, "             \
    "%38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, "             \
    "%56, %57, %58, %59, %60, %61, %62, %63 "
#if BF16
#define WGMMA_TEXT "m64n128k16.f32.bf16.bf16 {" SUMS_TEXT "}, {%64, %65, %66, %67}, %68, 1, 1, 1, 0;"
#else
#define WGMMA_TEXT "m64n128k8.f32.tf32.tf32 {" SUMS_TEXT "}, {%64, %65, %66, %67}, %68, 1, 1, 1;"
#endif
#define SUMS_4(at) "+f"((at)[0]), "+f"((at)[1]), "+f"((at)[2]), "+f"((at)[3])
#define SUMS_16(at) SUMS_4(at), SUMS_4(at + 4), SUMS_4(at + 8), SUMS_4(at + 12)
#define SUMS_64(at) SUMS_16(at), SUMS_16(at + 16), SUMS_16(at + 32), SUMS_16(at + 48)

typedef struct {
    uint4 part[TURN_PARTS];
} TurnOfA;

INLINE local uint* laid_out(const Context* c, uint turn, uint part) {
    return (local uint*)c->scratch + SLOTS * SLOT_FLOATS +
           (turn % TURNS_LAID_OUT * TURN_PARTS + part) * PART_WORDS;
}

// Returns the warp's rows of a, and lays out its block of b. Steps past the depth are zeros.
INLINE TurnOfA fetch_turn(const Context* c, const Op* op, uint turn) {
    Operand a[TURN_STEPS], b[TURN_STEPS];
    UNROLL for (uint i = 0; i < TURN_STEPS; ++i) {
        local const float* block = slot_of(c, turn * TURN_STEPS + i) + ITEM / WARP * BLOCK_FLOATS;
        b[i] = fetch_staged_operand(block + SLOT_FLOATS / 2, b_runs_along_depth(op));
        a[i] = fetch_staged_operand(block, a_runs_along_depth(op));
    }
    TurnOfA fetched;
    UNROLL for (uint i = 0; i < TURN_PARTS; ++i) {
        const bool exists = (turn * TURN_STEPS + i / PARTS) * PANEL < op->depth;
        local uint* to = laid_out(c, turn, i) + ITEM / WARP * 4 * WARP + ITEM % WARP;
        UNROLL for (uint line = 0; line < 2; ++line) {
            const uint2 words = b_words(amended(or_zeros(b[i / PARTS], exists)), i % PARTS, line);
            to[2 * line * WARP] = words.x;
            to[(2 * line + 1) * WARP] = words.y;
        }
        fetched.part[i] = a_words(amended(or_zeros(a[i / PARTS], exists)), i % PARTS);
    }
    __asm__ volatile(HOPPER "fence.proxy.async.shared::cta;" ::: "memory");
    return fetched;
}

// Only starts the products.
INLINE void add_turn(const Context* c, float* sums, const TurnOfA* a, uint turn) {
    __asm__ volatile(HOPPER "wgmma.fence.sync.aligned;" ::: "memory");
    UNROLL for (uint i = 0; i < TURN_PARTS; ++i) {
        // In units of 16 bytes: the start, then the gap to the next depths and that to the next eight
        // columns.
        const ulong layout = (uint)(size_t)laid_out(c, turn, i) % (1U << 18) / 16 | 8UL << 16 | 16UL << 32;
        __asm__ volatile(HOPPER "wgmma.mma_async.sync.aligned." WGMMA_TEXT
                         : SUMS_64(sums)
                         : "r"(a->part[i].x), "r"(a->part[i].y), "r"(a->part[i].z), "r"(a->part[i].w),
                           "l"(layout)
                         : "memory");
    }
    __asm__ volatile(HOPPER "wgmma.commit_group.sync.aligned;" ::: "memory");
}

INLINE void multiply_large(const Context* c, const Op* op, Tile tile) {
    const bool a_along = a_runs_along_depth(op), b_along = b_runs_along_depth(op);
    float sums[8 * TILE_BLOCKS] = {0};
    UNROLL for (uint step = 0; step < SLOTS; ++step) {
        stage_step(c, op, tile, step, a_along, b_along);
    }
    WAIT_FOR_COPIES(SLOTS - TURN_STEPS);
    barrier(CLK_LOCAL_MEM_FENCE);
    // A product keeps its registers until it is done, so two sets take turns.
    TurnOfA a[2] = {fetch_turn(c, op, 0)};
    ROLLED for (uint first = 0; first < divide_up(op->depth, TURN_STEPS * PANEL); first += 2) {
        UNROLL for (uint i = 0; i < 2; ++i) {
            WAIT_FOR_COPIES(SLOTS - 2 * TURN_STEPS);
            barrier(CLK_LOCAL_MEM_FENCE);
            add_turn(c, sums, a + i, first + i);
            UNROLL for (uint step = 0; step < TURN_STEPS; ++step) {
                stage_step(c, op, tile, (first + i) * TURN_STEPS + SLOTS + step, a_along, b_along);
            }
            __asm__ volatile(HOPPER "wgmma.wait_group.sync.aligned 1;" ::: "memory");
            a[1 - i] = fetch_turn(c, op, first + i + 1);
        }
    }
    __asm__ volatile(HOPPER "wgmma.wait_group.sync.aligned 0;" : SUMS_64(sums)::"memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    Fragment results[TILE_BLOCKS];
    UNROLL for (uint i = 0; i < TILE_BLOCKS; ++i) {
        const float* at = sums + 8 * i;
        results[i] = rows_of_result((float4)(at[0], at[1], at[2], at[3]),
                                    (float4)(at[4], at[5], at[6], at[7]), b_along);
    }
    finish_blocks(c, op, tile, tile.row + ITEM / WARP * PANEL, tile.column, TILE_BLOCKS, results);
}
