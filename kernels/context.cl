// What every op is given, and how work-items share a tile.
typedef struct Matrix Matrix;
typedef struct Op Op;
typedef struct Pass Pass;
typedef struct Burst Burst;

// The address space of weights and activations. A lone work-group may hold them in its local memory.
#ifdef HOLDS_MEMORY
#define IS_HELD true
#define working local
#define WORKING_FENCE CLK_LOCAL_MEM_FENCE
#else
#define IS_HELD false
#define working global
#define WORKING_FENCE CLK_GLOBAL_MEM_FENCE
#endif

// What a work-item has asked for, to be there when a later pass needs it.
typedef struct {
    Vec values;
    uint pick; // of the pass after theirs
} Early;

typedef struct {
    global float* buffer;
    working float* memory;
    global const Pass* passes;
    global const void* inputs;
    global const float* targets;
    local float4* scratch;
    float4* kept;
    Early* early; // for the inputs and the targets
    Burst burst;
    Pass pass, next_pass;
    uint pass_number;
} Context;

typedef struct {
    uint row, row_end, column, column_end;
} Tile;

#if GROUP == 1
#define ITEM 0U
#define LANE_SHIFT(op) 0U
#define GROUP_BARRIER(fence)
#else
#ifdef RESIDENT
// Read anew each time. A compiler would work out every stage's addresses once, and run out of registers for
// them.
INLINE uint fresh_item(void) {
    uint item;
    __asm__ volatile("mov.u32 %0, %%tid.x;" : "=r"(item));
    return item % GROUP;
}
#define ITEM fresh_item()
#else
#define ITEM ((uint)get_local_id(0))
#endif
#define LANE_SHIFT(op) ((op)->lane_shift)
#define GROUP_BARRIER(fence) barrier(fence)
#endif

#define IS_KEPT(op) (IS_KNOWN && (op)->flags & FLAG_KEPT)

// Independent ops of one work-group start on different warps.
#define ROTATED_ITEM(op) ((ITEM - (op)->first_warp * WARP) % GROUP)

// Outside products, the lanes of a row take its vectors in turn.
#define LANES(op) (1U << LANE_SHIFT(op))
#define LANE(op) (ROTATED_ITEM(op) & (LANES(op) - 1))
#define ROWS_AT_ONCE(op) (GROUP >> LANE_SHIFT(op))
// The count of turns is the same for all, so that a compiler which knows the op can unroll them.
#define FOR_MY_SHARE(name, first, end, extent, stride)                                                       \
    for (uint name = (first), turn = 0; turn < (extent) && name < (end); turn += (stride), name += (stride))
#define FOR_MY_ROWS(name, op, tile)                                                                          \
    FOR_MY_SHARE(name, (tile).row + (ROTATED_ITEM(op) >> LANE_SHIFT(op)), (tile).row_end, (op)->tile_rows,   \
                 ROWS_AT_ONCE(op))
#define FOR_MY_COLUMNS(name, op, tile)                                                                       \
    FOR_MY_SHARE(name, (tile).column + LANE(op) * VEC, (tile).column_end, (op)->tile_columns, LANES(op) * VEC)

// Models that train together lie in one buffer, and each has a row of the launch's work-groups. `seats`
// holds the start of the first and the distance between them. They all follow the first one's passes.
#ifdef ONE_SEAT
#define OWN_MEMORY buffer
#define PASSES ((global const Pass*)((global const Burst*)buffer + 1))
#else
#define OWN_MEMORY (buffer + seats.x + get_group_id(1) * seats.y)
#define PASSES ((global const Pass*)((global const Burst*)(buffer + seats.x) + 1))
#endif

// A column that exists, for a lane that is past the last. Loading that costs a GPU less than a branch.
INLINE uint within(const Op* op, uint column) {
    return GROUP == 1 ? column : SMALLER(column, (op->columns - 1) / VEC * VEC);
}

INLINE Matrix in_pass(Matrix matrix, uint pass_number) {
    matrix.start += (pass_number & 1) * matrix.flip;
    return matrix;
}

// Adding the start on its own lets a compiler that knows it share one address among matrices.
INLINE working float* cell(const Context* c, Matrix matrix, uint row, uint column) {
    return c->memory + cell_offset(matrix, row, column) + matrix.start;
}

INLINE Vec load(working const float* from) {
    return *(working const Vec*)from;
}

INLINE void store(working float* to, Vec values) {
    *(working Vec*)to = values;
}

// A layer's outputs are followed by a column of ones: the next layer's bias is a row of weights.
INLINE Vec with_bias_column(Vec values, uint column, uint width) {
    return padded(values, column, width, one_hot(column, width));
}
