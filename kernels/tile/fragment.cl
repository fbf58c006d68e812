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

// Defines a loader for one address space. `place` maps a cell's offset in the block to where it is read.
#define DEFINE_LOADER(name, space, place)                                                                    \
    INLINE Fragment name(space const float* block, bool along_depth, uint lane) {                            \
        const uint line = first_line(along_depth, lane), k = lane % 4 * 4;                                   \
        Fragment fragment;                                                                                   \
        if (along_depth) {                                                                                   \
            fragment.first = *(space const float4*)(block + place(line * PANEL + k, true));                  \
            fragment.second =                                                                                \
                *(space const float4*)(block + place((line + line_gap(true)) * PANEL + k, true));            \
        } else {                                                                                             \
            float2 at[4];                                                                                    \
            UNROLL for (uint i = 0; i < 4; ++i) {                                                            \
                at[i] = *(space const float2*)(block + place((k + i) * PANEL + line, false));                \
            }                                                                                                \
            fragment.first = (float4)(at[0].x, at[1].x, at[2].x, at[3].x);                                   \
            fragment.second = (float4)(at[0].y, at[1].y, at[2].y, at[3].y);                                  \
        }                                                                                                    \
        return fragment;                                                                                     \
    }

// Rows four apart share their banks. In local memory, blocks are stored shuffled so that none do.
#define STAGED_PLACE(offset, along_depth) ((offset) ^ (offset) / (4 * PANEL) * 8)
DEFINE_LOADER(load_staged_fragment, local, STAGED_PLACE)

// In global memory odd lanes instead take their depths in swapped pairs, which halves the conflicts.
#define SWAPPED_PLACE(offset, along_depth)                                                                   \
    (along_depth ? (offset) : (offset) ^ (offset) / (4 * PANEL) % 2 * PANEL)
DEFINE_LOADER(load_swapped_across, global, SWAPPED_PLACE)

INLINE Fragment with_depths_swapped(Fragment fragment, bool along_depth, uint lane) {
    const bool swaps = along_depth && lane % 2;
    fragment.first = swaps ? fragment.first.yxwz : fragment.first;
    fragment.second = swaps ? fragment.second.yxwz : fragment.second;
    return fragment;
}

INLINE Fragment load_fragment(global const float* block, bool along_depth, uint lane) {
    return with_depths_swapped(load_swapped_across(block, along_depth, lane), along_depth, lane);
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

// Which four columns of a block in memory the lane reads.
INLINE uint quad_of_lane(bool along_depth, uint lane) {
    return along_depth ? lane % 4 : lane / 8;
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
