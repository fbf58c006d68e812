// mma.m16n8k8 with the register layout of the PTX manual, so that the tensor-core tile can be
// tested on any device. A lane sees another's registers by loading what that lane would load.
typedef struct {
    working const float* block;
    local const float* staged;
    uint4 places; // from `block` to each group of four columns
    uint is_staged, reading, exists, is_amended;
} Operand;

#define PLACES_SEEN 4
#define QUAD_SEEN(i, reading) (i)
#define arrived(operand, reading) (operand)

INLINE Operand fetch_scattered_operand(working const float* base, const uint* places, Reading reading) {
    const Operand operand = {base, 0, vload4(0, places), false, reading, true, false};
    return operand;
}

INLINE Operand fetch_staged_operand(local const float* block, bool along_depth) {
    const Operand operand = {0,    block, (uint4)(0), true, along_depth ? READ_ALONG : READ_ACROSS_SWAPPED,
                             true, false};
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

INLINE void start_copy(local float* to, working const float* from) {
    *(local float4*)to = load(from);
}
#define END_OF_LOADS()
#define END_COPY_BATCH()
#define WAIT_FOR_COPIES(still_running)

INLINE Fragment fragment_of(Operand operand, uint lane) {
    const Reading reading = operand.reading;
    const uint quad = quad_of_lane(reading, lane);
    const uint2 places = quad < 2 ? operand.places.lo : operand.places.hi;
    const Fragment fragment =
        operand.is_staged
            ? load_staged_fragment(operand.staged, reading == READ_ALONG, lane)
            : in_order(start_fragment(operand.block, quad % 2 ? places.y : places.x, reading, lane), reading,
                       lane);
    return operand.is_amended ? amended(fragment) : fragment;
}

// tf32 is truncated, and bf16 rounded to the nearest even.
INLINE float4 narrowed(float4 x) {
    const uint4 bits = as_uint4(x);
    return as_float4(BF16 ? (bits + 0x7fffU + (bits >> 16 & 1U)) & 0xffff0000U : bits & 0xffffe000U);
}

// Lane 4g + t holds a at (g, t), (g + 8, t), (g, t + 4), (g + 8, t + 4); b at (t, g), (t + 4, g);
// and the sums at (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1).
static __attribute__((noinline)) float4 emulate_mma(float4 sums, Operand left, Operand right, uint part,
                                                    uint line, uint lane) {
    const uint g = lane / 4, t = lane % 4;
    for (uint k = 0; k < 4 && left.exists; ++k) {
        const float4 a = narrowed(a_registers(fragment_of(left, 4 * g + k), part));
        const float4 b = narrowed((float4)(b_registers(fragment_of(right, 8 * t + k), part, line),
                                           b_registers(fragment_of(right, 8 * t + 4 + k), part, line)));
        sums = fma(a.zzww, b.ywyw, fma(a.xxyy, b.xzxz, sums));
    }
    return sums;
}

INLINE float4 mma(float4 sums, Operand left, Operand right, uint part, uint line) {
    return emulate_mma(sums, left, right, part, line, ITEM % WARP);
}
