// mma on NVIDIA's tensor cores, compute capability 8.0 and later.
typedef Fragment Operand;

// A block's groups of four columns may lie anywhere. A lane needs the place of its own alone.
#define PLACES_SEEN 1
#define QUAD_SEEN(i, reading) quad_of_lane(reading, ITEM % WARP)

// The operand is not usable until it has been through `arrived`.
INLINE Operand fetch_scattered_operand(working const float* base, const uint* places, Reading reading) {
    return start_fragment(base, places[0], reading, ITEM % WARP);
}

#define arrived(operand, reading) in_order(operand, reading, ITEM % WARP)

// Keeps the assembler from putting some loads off until others have arrived.
#define END_OF_LOADS() __asm__ volatile("bar.warp.sync -1;" ::: "memory")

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
INLINE void start_copy(local float* to, working const float* from) {
    __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from)
                     : "memory");
}
#define END_COPY_BATCH() __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define WAIT_FOR_COPIES(still_running)                                                                       \
    __asm__ volatile("cp.async.wait_group %0;" ::"n"(still_running) : "memory")

#if BF16
INLINE uint pair_in_bf16(float2 pair) {
    uint both;
    __asm__("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(pair.y), "f"(pair.x));
    return both;
}
#define MMA_SHAPE "m16n8k16.row.col.f32.bf16.bf16.f32"
#else
#define MMA_SHAPE "m16n8k8.row.col.f32.tf32.tf32.f32"
#endif

// One instruction covers a block's whole depth in bf16, and half of it in tf32.
#define PARTS (BF16 ? 1 : 2)

INLINE uint4 a_words(Operand a, uint part) {
#if BF16
    return (uint4)(pair_in_bf16(a.first.lo), pair_in_bf16(a.second.lo), pair_in_bf16(a.first.hi),
                   pair_in_bf16(a.second.hi));
#else
    return as_uint4(a_registers(a, part));
#endif
}

INLINE uint2 b_words(Operand b, uint part, uint line) {
#if BF16
    return (uint2)(pair_in_bf16(b_registers(b, 0, line)), pair_in_bf16(b_registers(b, 1, line)));
#else
    return as_uint2(b_registers(b, part, line));
#endif
}

INLINE float4 mma(float4 sums, Operand left, Operand right, uint part, uint line) {
    if (part >= PARTS) {
        return sums;
    }
    const uint4 a = a_words(left, part);
    const uint2 b = b_words(right, part, line);
    float x = sums.x, y = sums.y, z = sums.z, w = sums.w;
    __asm__ volatile("mma.sync.aligned." MMA_SHAPE " "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
    return (float4)(x, y, z, w);
}
