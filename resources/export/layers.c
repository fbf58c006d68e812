/* An image lies channel by channel, and each channel row by row. */
typedef struct {
    long channels, height, width;
} model_shape;

typedef struct {
    int height, width, stride, margin;
} model_window;

/* How one input of the network follows from one raw value. The offset has two parts, for precision. */
enum { MODEL_LINE, MODEL_WAVE, MODEL_MATCH };
typedef struct {
    int kind;
    long column;
    float offset, offset_rest, scale, scale_rest, low, high, if_missing;
} model_rule;

/* Values beyond low and high are far outside the training data. NaN, or the code, is a missing value. */
typedef struct {
    float low, high;
    int has_code;
    float code;
} model_column;

static inline int model_is_missing(const model_column* column, float value) {
    return isnan(value) || (column->has_code && value == column->code);
}

static inline float model_encode(const model_rule* rule, float value) {
    if (rule->kind == MODEL_WAVE) {
        const float phase = fmodf(value, rule->scale) - truncf(value / rule->scale) * rule->scale_rest;
        return sinf(6.2831853f * phase / rule->scale + rule->offset);
    }
    if (rule->kind == MODEL_MATCH) {
        return value == rule->offset ? 1.0f : 0.0f;
    }
    return fminf(fmaxf((value - rule->offset - rule->offset_rest) * rule->scale, rule->low), rule->high);
}

static inline void model_dense(const float* in, long inputs, const float* weights, const float* biases,
                               float* out, long units) {
    for (long unit = 0; unit < units; ++unit) {
        float sum = biases ? biases[unit] : 0.0f;
        for (long i = 0; i < inputs; ++i) {
            sum += in[i] * *weights++;
        }
        out[unit] = sum;
    }
}

static inline void model_radial(const float* in, long inputs, const float* centres, const float* log_widths,
                                float* out, long units) {
    for (long unit = 0; unit < units; ++unit) {
        float sum = 0.0f;
        for (long i = 0; i < inputs; ++i) {
            const float offset = in[i] - *centres++;
            sum += offset * offset;
        }
        out[unit] = -0.5f * sum * expf(-2.0f * log_widths[unit]);
    }
}

/* The value under one tap of the window that makes `pixel`. Padding is zero. */
static inline float model_tap(const float* in, model_shape from, model_shape to, model_window window,
                              long channel, long pixel, long tap) {
    const long y = pixel / to.width * window.stride + tap / window.width - window.margin;
    const long x = pixel % to.width * window.stride + tap % window.width - window.margin;
    const int is_inside = y >= 0 && y < from.height && x >= 0 && x < from.width;
    return is_inside ? in[(channel * from.height + y) * from.width + x] : 0.0f;
}

static inline void model_convolve(const float* in, model_shape from, const float* weights,
                                  const float* biases, float* out, model_shape to, model_window window) {
    const long taps = (long)window.height * window.width;
    for (long unit = 0; unit < to.channels; ++unit) {
        for (long pixel = 0; pixel < to.height * to.width; ++pixel) {
            const float* weight = weights + unit * from.channels * taps;
            float sum = biases ? biases[unit] : 0.0f;
            for (long channel = 0; channel < from.channels; ++channel) {
                for (long tap = 0; tap < taps; ++tap) {
                    sum += *weight++ * model_tap(in, from, to, window, channel, pixel, tap);
                }
            }
            *out++ = sum;
        }
    }
}

static inline void model_pool(const float* in, model_shape from, float* out, model_shape to,
                              model_window window, int averages) {
    const long taps = (long)window.height * window.width;
    for (long channel = 0; channel < to.channels; ++channel) {
        for (long pixel = 0; pixel < to.height * to.width; ++pixel) {
            float result = model_tap(in, from, to, window, channel, pixel, 0);
            for (long tap = 1; tap < taps; ++tap) {
                const float value = model_tap(in, from, to, window, channel, pixel, tap);
                result = averages ? result + value : fmaxf(result, value);
            }
            *out++ = averages ? result / (float)taps : result;
        }
    }
}

static inline void model_normalize(const float* in, model_shape shape, const float* scales,
                                   const float* shifts, const float* means, const float* variances,
                                   const float* addend, float* out) {
    for (long channel = 0; channel < shape.channels; ++channel) {
        const float factor = scales[channel] / sqrtf(variances[channel] + 1e-5f);
        for (long pixel = 0; pixel < shape.height * shape.width; ++pixel) {
            *out++ = (*in++ - means[channel]) * factor + shifts[channel] + (addend ? *addend++ : 0.0f);
        }
    }
}

/* Scales values that are not negative so that they add up to 1. */
static inline void model_share_out(float* values, long count) {
    float total = 0.0f;
    for (long i = 0; i < count; ++i) {
        total += values[i];
    }
    for (long i = 0; i < count; ++i) {
        values[i] /= total;
    }
}

static inline float model_largest(const float* values, long count) {
    float largest = values[0];
    for (long i = 1; i < count; ++i) {
        largest = fmaxf(largest, values[i]);
    }
    return largest;
}
