// What every op is given, and how work-items share a tile.
typedef struct Matrix Matrix;
typedef struct Op Op;
typedef struct Pass Pass;
typedef struct Burst Burst;

typedef struct {
    global float* memory;
    global const void* inputs;
    global const float* targets;
    local float4* scratch;
    Burst burst;
    Pass pass;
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
#define ITEM ((uint)get_local_id(0))
#define LANE_SHIFT(op) ((op)->lane_shift)
#define GROUP_BARRIER(fence) barrier(fence)
#endif

// Outside products, the lanes of a row take its vectors in turn.
#define LANES(op) (1U << LANE_SHIFT(op))
#define LANE(op) (ITEM & (LANES(op) - 1))
#define ROWS_AT_ONCE(op) (GROUP >> LANE_SHIFT(op))
#define FOR_MY_ROWS(name, op, tile)                                                                          \
    for (uint name = (tile).row + (ITEM >> LANE_SHIFT(op)); name < (tile).row_end; name += ROWS_AT_ONCE(op))
#define FOR_MY_COLUMNS(name, op, tile)                                                                       \
    for (uint name = (tile).column + LANE(op) * VEC; name < (tile).column_end; name += LANES(op) * VEC)

INLINE global const Pass* passes_in(global const float* memory) {
    return (global const Pass*)((global const Burst*)memory + 1);
}

INLINE Matrix in_pass(Matrix matrix, uint pass_number) {
    matrix.start += (pass_number & 1) * matrix.flip;
    return matrix;
}

INLINE Vec load(const Context* c, uint offset) {
    return *(global const Vec*)(c->memory + offset);
}

INLINE void store(const Context* c, uint offset, Vec values) {
    *(global Vec*)(c->memory + offset) = values;
}

// A layer's outputs are followed by a column of ones: the next layer's bias is a row of weights.
INLINE Vec with_bias_column(Vec values, uint column, uint width) {
    return padded(values, column, width, one_hot(column, width));
}
