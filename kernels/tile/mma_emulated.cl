// mma.m16n8k8 with the register layout of the PTX manual, so that the tensor-core tile can be
// tested on any device. A lane sees another's registers by loading what that lane would load.
typedef struct {
    global const float* block;
    local const float* staged;
    uint is_staged, along_depth, exists, is_amended;
} Operand;

INLINE Operand fetch_operand(global const float* block, bool along_depth) {
    const Operand operand = {block, 0, false, along_depth, true, false};
    return operand;
}

INLINE Operand fetch_staged_operand(local const float* block, bool along_depth) {
    const Operand operand = {0, block, true, along_depth, true, false};
    return operand;
}

INLINE Operand or_zeros(Operand operand, bool exists) {
    operand.exists = exists;
    return operand;
}

INLINE Operand amended_operand(Operand operand) {
    operand.is_amended = true;
    return operand;
}

#define OPERANDS_OUTLIVE_SLOT 0

INLINE void start_copy(local float* to, global const float* from) {
    *(local float4*)to = load(from);
}
#define END_COPY_BATCH()
#define WAIT_FOR_COPIES(still_running)

INLINE Fragment fragment_of(Operand operand, uint lane) {
    const Fragment fragment = operand.is_staged
                                  ? load_staged_fragment(operand.staged, operand.along_depth, lane)
                                  : load_fragment(operand.block, operand.along_depth, lane);
    return operand.is_amended ? amended(fragment) : fragment;
}

INLINE float4 truncate_to_tf32(float4 x) {
    return as_float4(as_uint4(x) & 0xffffe000U);
}

// Lane 4g + t holds a at (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4); b at (t, g), (t + 4, g);
// and the sums at (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1).
static __attribute__((noinline)) float4 emulate_mma(float4 sums, Operand left, Operand right, uint part,
                                                    uint line, uint lane) {
    const uint g = lane / 4, t = lane % 4;
    for (uint k = 0; k < 4 && left.exists; ++k) {
        const float4 a = truncate_to_tf32(a_registers(fragment_of(left, 4 * g + k), part));
        const float4 b =
            truncate_to_tf32((float4)(b_registers(fragment_of(right, 8 * t + k), part, line),
                                      b_registers(fragment_of(right, 8 * t + 4 + k), part, line)));
        sums = fma(a.zzww, b.ywyw, fma(a.xxyy, b.xzxz, sums));
    }
    return sums;
}

INLINE float4 mma(float4 sums, Operand left, Operand right, uint part, uint line) {
    return emulate_mma(sums, left, right, part, line, ITEM % WARP);
}
