INLINE Vec sigmoid(Vec z) {
    return quick_divide((Vec)(1.0f), 1.0f + quick_exp(-z));
}

// The library's tanh is several times slower. Near zero, where 1 - 2 / (e²ᶻ + 1) cancels, the
// Taylor series takes over.
INLINE Vec hyperbolic_tangent(Vec z) {
    const Vec square = z * z;
    Vec series = fma(square, (Vec)(62.0f / 2835), (Vec)(-17.0f / 315));
    series = fma(square, series, (Vec)(2.0f / 15));
    series = fma(square, series, (Vec)(-1.0f / 3));
    // A choice by bits, since a GPU has too few predicates to overlap the lanes' work otherwise.
    return bitselect(1.0f - quick_divide((Vec)(2.0f), quick_exp(z + z) + 1.0f), fma(z * square, series, z),
                     as_vec(as_mask(square - 0.09f) >> 31));
}

typedef struct {
    Vec value, slope;
} Activated;

// A copy of these in every epilogue would double the time that a compiler takes.
CALLED_UNLESS_KNOWN Activated activate_at_length(uint function, Vec z) {
    if (function == ACTIVATION_SINE) {
        // In half turns, because sin's exact reduction of huge angles bloats every kernel.
        const Activated sine = {sinpi(z * M_1_PI_F), cospi(z * M_1_PI_F)};
        return sine;
    }
    if (function == ACTIVATION_SILU) {
        const Vec gate = sigmoid(z);
        const Activated silu = {z * gate, gate * fma(z, 1.0f - gate, (Vec)(1.0f))};
        return silu;
    }
    // Hastings' polynomial for the normal tail is within 1e-7, and much faster than the library's erf.
    const Vec density = quick_exp(-0.5f * z * z) * (0.5f * M_2_SQRTPI_F * M_SQRT1_2_F);
    const Vec t = quick_divide((Vec)(1.0f), fma(fabs(z), (Vec)(0.2316419f), (Vec)(1.0f)));
    Vec series = fma(t, (Vec)(1.330274429f), (Vec)(-1.821255978f));
    series = fma(t, series, (Vec)(1.781477937f));
    series = fma(t, series, (Vec)(-0.356563782f));
    const Vec tail = density * t * fma(t, series, (Vec)(0.319381530f));
    const Vec below = z < 0.0f ? tail : 1.0f - tail;
    const Activated gelu = {z * below, fma(z, density, below)};
    return gelu;
}

// Returns the activation of z and sets its derivative. NaN passes through, so divergence shows.
INLINE Vec activate(uint function, Vec z, Vec* slope) {
    switch (function) {
    case ACTIVATION_RELU:
        *slope = z > 0.0f ? (Vec)(1.0f) : (Vec)(0.0f);
        return z < 0.0f ? (Vec)(0.0f) : z;
    case ACTIVATION_LEAKY_RELU:
        *slope = z > 0.0f ? (Vec)(1.0f) : (Vec)(0.01f);
        return z * *slope;
    case ACTIVATION_SIGMOID: {
        const Vec y = sigmoid(z);
        *slope = y * (1.0f - y);
        return y;
    }
    case ACTIVATION_TANH: {
        const Vec y = hyperbolic_tangent(z);
        *slope = fma(-y, y, (Vec)(1.0f));
        return y;
    }
    case ACTIVATION_GELU:
    case ACTIVATION_SILU:
    case ACTIVATION_SINE: {
        const Activated activated = activate_at_length(function, z);
        *slope = activated.slope;
        return activated.value;
    }
    default:
        *slope = 1.0f;
        return z;
    }
}
