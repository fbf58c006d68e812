// mma.m16n8k8 on NVIDIA's tensor cores, compute capability 8.0 and later.
typedef Fragment Operand;

INLINE Operand fetch_operand(global const float* block, bool along_depth, bool exists) {
    const Fragment zeros = {(float4)(0.0f), (float4)(0.0f)};
    return exists ? load_fragment(block, along_depth, ITEM % WARP) : zeros;
}

INLINE float4 mma(float4 sums, Operand left, Operand right, uint part, uint line) {
    const uint4 a = as_uint4(a_registers(left, part));
    const uint2 b = as_uint2(b_registers(right, part, line));
    float x = sums.x, y = sums.y, z = sums.z, w = sums.w;
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    return (float4)(x, y, z, w);
}
