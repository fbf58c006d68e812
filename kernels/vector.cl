// Vec: the VEC neighbouring columns that a work-item handles at once.
// Sums must not depend on the compiler's mood, so only an explicit fma fuses.
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#ifdef SPECIALIZED
#define UNROLL_IF_KNOWN UNROLL
#define CALLED_UNLESS_KNOWN INLINE
#define IS_KNOWN true
#else
#define UNROLL_IF_KNOWN ROLLED
#define CALLED_UNLESS_KNOWN static __attribute__((noinline))
#define IS_KNOWN false
#endif
#if defined(SPECIALIZED) && GROUP > 1
#define UNROLL_ON_GPU _Pragma("unroll 8")
#else
#define UNROLL_ON_GPU
#endif
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

typedef PASTE(float, VEC) Vec;
typedef PASTE(int, VEC) Mask;
#define vload_vec PASTE(vload, VEC)
#define as_vec PASTE(as_float, VEC)
#define as_mask PASTE(as_int, VEC)
#define convert_vec PASTE(convert_float, VEC)

#if VEC == 16
#define COLUMN_NUMBERS ((Mask)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define FOLD_TO_FOUR(f, v) f(f((v).lo.lo, (v).hi.lo), f((v).lo.hi, (v).hi.hi))
#elif VEC == 8
#define COLUMN_NUMBERS ((Mask)(0, 1, 2, 3, 4, 5, 6, 7))
#define FOLD_TO_FOUR(f, v) f((v).lo, (v).hi)
#else
#define COLUMN_NUMBERS ((Mask)(0, 1, 2, 3))
#define FOLD_TO_FOUR(f, v) (v)
#endif

#define PLUS(a, b) ((a) + (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define DEFINE_FOLD(name, f)                                                                                 \
    INLINE float name(Vec v) {                                                                               \
        const float4 four = FOLD_TO_FOUR(f, v);                                                              \
        const float2 two = f(four.lo, four.hi);                                                              \
        return f(two.x, two.y);                                                                              \
    }
DEFINE_FOLD(sum_of, PLUS)
DEFINE_FOLD(largest_of, LARGER)
DEFINE_FOLD(smallest_of, SMALLER)

INLINE Mask columns_from(uint column) {
    return COLUMN_NUMBERS + (int)column;
}

// `values` in the columns before `end`, then `padding`.
INLINE Vec padded(Vec values, uint column, uint end, Vec padding) {
    return columns_from(column) < (int)end ? values : padding;
}

// NaN wins, so that divergence shows.
INLINE Mask beats(Vec challenger, Vec best) {
    return (challenger > best) | (challenger != challenger);
}

INLINE Vec one_hot(uint column, uint hot) {
    return columns_from(column) == (int)hot ? (Vec)(1.0f) : (Vec)(0.0f);
}

// A GPU's own instructions are within a few units of the last place, and several times as fast.
#if GROUP > 1
#define quick_exp native_exp
#define quick_sqrt native_sqrt
#define quick_divide native_divide
#else
#define quick_exp exp
#define quick_sqrt sqrt
#define quick_divide(a, b) ((a) / (b))
#endif
