// How a warp holds a 16 × 16 block for mma.m16n8k8. The instruction's rows, columns and depths
// may stand for any of the block's, so they are assigned to make every load a wide one.

// A lane's share of a block: four depths of each of two lines.
typedef struct {
    float4 first, second;
} Fragment;

INLINE uint first_line(bool along_depth, uint lane) {
    const uint quad = lane / 4;
    return along_depth ? quad / 2 * 4 + quad % 2 : quad * 2;
}

INLINE uint line_gap(bool along_depth) {
    return along_depth ? 2 : 1;
}

// Rows four apart share their banks. In local memory, blocks are stored shuffled so that none do.
#define STAGED_PLACE(offset) ((offset) ^ (offset) / (4 * PANEL) * 8)

INLINE Fragment from_depths(const float2 at[4]) {
    const Fragment fragment = {(float4)(at[0].x, at[1].x, at[2].x, at[3].x),
                               (float4)(at[0].y, at[1].y, at[2].y, at[3].y)};
    return fragment;
}

INLINE Fragment load_staged_fragment(local const float* block, bool along_depth, uint lane) {
    const uint line = first_line(along_depth, lane), k = lane % 4 * 4;
    if (along_depth) {
        const Fragment fragment = {
            *(local const float4*)(block + STAGED_PLACE(line * PANEL + k)),
            *(local const float4*)(block + STAGED_PLACE((line + line_gap(true)) * PANEL + k))};
        return fragment;
    }
    float2 at[4];
    UNROLL for (uint i = 0; i < 4; ++i) {
        at[i] = *(local const float2*)(block + STAGED_PLACE((k + i) * PANEL + line));
    }
    return from_depths(at);
}

// How a lane takes its depths from global memory. Both operands must agree on which they are.
typedef enum {
    READ_ALONG,          // four neighbours in each of two rows
    READ_ALONG_SWAPPED,  // the same, but odd lanes swap them in pairs
    READ_ACROSS_SWAPPED, // four neighbouring rows, so swapped, which halves the conflicts among banks
    READ_ACROSS_IN_TURNS // every fourth row, so that the warp reads whole cache lines
} Reading;

INLINE Reading reading_of_a(const Op* op) {
    return op->kind == OP_FORWARD ? READ_ALONG_SWAPPED
                                  : (op->kind == OP_BACKWARD ? READ_ALONG : READ_ACROSS_IN_TURNS);
}

INLINE Reading reading_of_b(const Op* op) {
    return op->kind == OP_FORWARD ? READ_ACROSS_SWAPPED : reading_of_a(op);
}

// Which four columns of a block in memory the lane reads.
INLINE uint quad_of_lane(Reading reading, uint lane) {
    return reading <= READ_ALONG_SWAPPED ? lane % 4 : lane / 8;
}

// Only starts the loads: the fragment must go through `in_order`. `quad` is the offset from `base` of
// the first row's cells in the lane's four columns.
INLINE Fragment start_fragment(working const float* base, uint quad, Reading reading, uint lane) {
    if (reading <= READ_ALONG_SWAPPED) {
        working const float* row = base + (quad + first_line(true, lane) * PANEL);
        const Fragment fragment = {load(row), load(row + line_gap(true) * PANEL)};
        return fragment;
    }
    const uint column = quad + first_line(false, lane) % 4;
    float2 at[4];
    UNROLL for (uint i = 0; i < 4; ++i) {
        at[i] = *(working const float2*)(reading == READ_ACROSS_IN_TURNS
                                             ? base + (column + lane % 4 * PANEL) + i * 4 * PANEL
                                             : base + (column + (lane % 4 * 4 + (i ^ lane) % 2) * PANEL) +
                                                   i / 2 * 2 * PANEL);
    }
    return from_depths(at);
}

INLINE Fragment in_order(Fragment fragment, Reading reading, uint lane) {
    const bool swaps = reading == READ_ALONG_SWAPPED && lane % 2;
    fragment.first = swaps ? fragment.first.yxwz : fragment.first;
    fragment.second = swaps ? fragment.second.yxwz : fragment.second;
    return fragment;
}

// The registers of one instruction, which covers one half of the depth and one line of b's lanes.
INLINE float4 a_registers(Fragment a, uint part) {
    return part ? (float4)(a.first.z, a.second.z, a.first.w, a.second.w)
                : (float4)(a.first.x, a.second.x, a.first.y, a.second.y);
}

INLINE float2 b_registers(Fragment b, uint part, uint line) {
    const float4 depths = line ? b.second : b.first;
    return part ? depths.hi : depths.lo;
}

// In tf32, tensor cores drop each factor's low 13 bits, which shrinks it by 2⁻¹¹ / (2 ln 2) on average.
// Scaling the factors or their sums back is much cheaper than rounding.
#define TRUNCATION_AMENDS (BF16 ? 1.0f : 1.0f + 0x1p-12f * M_LOG2E_F)

INLINE Fragment amended(Fragment fragment) {
    const Fragment scaled = {fragment.first * TRUNCATION_AMENDS, fragment.second * TRUNCATION_AMENDS};
    return scaled;
}

// From the two instructions' results: four neighbouring columns in each of the lane's two rows.
INLINE Fragment rows_of_result(float4 first, float4 second, bool b_along_depth) {
    Fragment rows;
    rows.first =
        b_along_depth ? (float4)(first.xy, second.xy) : (float4)(first.x, second.x, first.y, second.y);
    rows.second =
        b_along_depth ? (float4)(first.zw, second.zw) : (float4)(first.z, second.z, first.w, second.w);
    return rows;
}
