// mma.m16n8k8 on NVIDIA's tensor cores, compute capability 8.0 and later.
typedef Fragment Operand;

INLINE Operand fetch_operand(global const float* block, bool along_depth) {
    return load_fragment(block, along_depth, ITEM % WARP);
}

INLINE Operand or_zeros(Operand operand, bool exists) {
    const Fragment kept = {exists ? operand.first : (float4)(0.0f), exists ? operand.second : (float4)(0.0f)};
    return kept;
}

#define amended_operand amended

INLINE Operand fetch_staged_operand(local const float* block, bool along_depth) {
    return load_staged_fragment(block, along_depth, ITEM % WARP);
}

// Operands are in registers, so the slot that they came from can be refilled before they are used.
#define OPERANDS_OUTLIVE_SLOT 1

// Copies run in the background, in batches that are waited for in order.
INLINE void start_copy(local float* to, global const float* from) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from)
                     : "memory");
}
#define END_COPY_BATCH() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define WAIT_FOR_COPIES(still_running)                                                                       \
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(still_running) : "memory")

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
