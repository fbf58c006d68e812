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

INLINE Fragment load_fragment(global const float* block, bool along_depth, uint lane) {
    const uint line = first_line(along_depth, lane), k = lane % 4 * 4;
    Fragment fragment;
    if (along_depth) {
        global const float4* cell = (global const float4*)(block + line * PANEL + k);
        fragment.first = cell[0];
        fragment.second = cell[line_gap(true) * PANEL / 4];
    } else {
        global const float2* cell = (global const float2*)(block + k * PANEL + line);
        const float2 k0 = cell[0], k1 = cell[PANEL / 2], k2 = cell[PANEL], k3 = cell[3 * PANEL / 2];
        fragment.first = (float4)(k0.x, k1.x, k2.x, k3.x);
        fragment.second = (float4)(k0.y, k1.y, k2.y, k3.y);
    }
    return fragment;
}

// The registers of one instruction, which covers one half of the depth and one line of b's lanes.
INLINE float4 a_registers(Fragment a, uint part) {
    return part ? (float4)(a.first.z, a.second.z, a.first.w, a.second.w) : (float4)(a.first.x, a.second.x, a.first.y, a.second.y);
}

INLINE float2 b_registers(Fragment b, uint part, uint line) {
    const float4 depths = line ? b.second : b.first;
    return part ? depths.hi : depths.lo;
}

// Tensor cores drop each factor's low 13 bits, which shrinks it by 2⁻¹¹ / (2 ln 2) on average.
// Rounding the factors first would cost more than the product, so the sum is scaled back instead.
#define TRUNCATION_AMENDS (1.0f + 0x1p-11f * M_LOG2E_F)

// From the two instructions' results: four neighbouring columns in each of the lane's two rows.
INLINE Fragment rows_of_result(float4 first, float4 second, bool b_along_depth) {
    first *= TRUNCATION_AMENDS;
    second *= TRUNCATION_AMENDS;
    Fragment rows;
    rows.first =
        b_along_depth ? (float4)(first.xy, second.xy) : (float4)(first.x, second.x, first.y, second.y);
    rows.second =
        b_along_depth ? (float4)(first.zw, second.zw) : (float4)(first.z, second.z, first.w, second.w);
    return rows;
}
