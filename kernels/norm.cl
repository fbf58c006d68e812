// Batch normalisation. A pass is the whole batch, and Op::targets holds its sums for each channel.
enum { SUM_OF_SQUARES, SUM_OF_VALUES, SUM_OF_SCALE_GRADIENTS, SUM_OF_DELTAS };

// Values are summed as differences from the first, so that a large mean cannot swamp their variance.
INLINE Vec pivot_of(const Context* c, const Op* op, uint channel) {
    return load(cell(c, op->a, 0, channel));
}

INLINE float count_of(const Context* c, const Op* op) {
    return (float)c->pass.rows * (float)op->image.pixels;
}

INLINE Vec mean_of(const Context* c, const Op* op, uint sum, uint channel) {
    return load(cell(c, op->targets, sum, channel)) * quick_divide(1.0f, count_of(c, op));
}

typedef struct {
    Vec mean, variance;
    Vec factor; // 1 / deviation
} Moments;

INLINE Moments moments_of(const Context* c, const Op* op, uint channel) {
    Moments m;
    if (op->flags & FLAG_INFERENCE) {
        m.mean = load(cell(c, op->b, NORM_MEAN, channel));
        m.variance = load(cell(c, op->b, NORM_VARIANCE, channel));
    } else {
        const Vec offset = mean_of(c, op, SUM_OF_VALUES, channel);
        const Vec variance = fma(-offset, offset, mean_of(c, op, SUM_OF_SQUARES, channel));
        m.mean = pivot_of(c, op, channel) + offset;
        m.variance = variance < 0.0f ? (Vec)(0.0f) : variance;
    }
    // An infinite variance must give NaN, not a factor of 0 that hides the divergence.
    m.factor = rsqrt(m.variance + NORM_EPSILON) + (m.variance - m.variance);
    return m;
}

INLINE void track_moments(const Context* c, const Op* op, uint channel, Moments m) {
    const float count = count_of(c, op);
    if (count > 1) {
        working float* mean = cell(c, op->b, NORM_MEAN, channel);
        working float* variance = cell(c, op->b, NORM_VARIANCE, channel);
        store(mean, moving_mean(load(mean), m.mean, NORM_DECAY));
        store(variance, moving_mean(load(variance), m.variance * quick_divide(count, count - 1), NORM_DECAY));
    }
}

INLINE void normalize_rows(const Context* c, const Op* op, Tile tile) {
    FOR_MY_COLUMNS (column, op, tile) {
        const uint channel = column % op->image.pitch;
        const Moments m = moments_of(c, op, channel);
        const Vec scale = m.factor * load(cell(c, op->b, NORM_SCALE, channel));
        const Vec shift = load(cell(c, op->b, NORM_SHIFT, channel));
        FOR_MY_ROWS (row, op, tile) {
            Vec sums = fma(load(cell(c, op->a, row, column)) - m.mean, scale, shift), slope;
            if (op->flags & FLAG_ADDS) {
                sums += load(cell(c, op->addend, row, column));
            }
            const Vec values = activate(op->function, sums, &slope);
            store_outputs(c, op, row, column, values, slope);
            if (row == 0 && column == channel && !(op->flags & FLAG_INFERENCE)) {
                track_moments(c, op, channel, m);
            }
        }
    }
}

INLINE void unnormalize_rows(const Context* c, const Op* op, Tile tile) {
    FOR_MY_COLUMNS (column, op, tile) {
        const uint channel = column % op->image.pitch;
        const Moments m = moments_of(c, op, channel);
        const Vec scale = m.factor * load(cell(c, op->b, NORM_SCALE, channel));
        const Vec common = mean_of(c, op, SUM_OF_DELTAS, channel);
        const Vec trend = m.factor * mean_of(c, op, SUM_OF_SCALE_GRADIENTS, channel);
        FOR_MY_ROWS (row, op, tile) {
            const Vec own = fma(m.mean - load(cell(c, op->a, row, column)), trend,
                                load(cell(c, op->slopes, row, column)) - common);
            finish_way_back(c, op, row, column, prepare_way_back(c, op, row, column),
                            padded(own * scale, channel, row < c->pass.rows ? op->image.channels : 0, 0.0f));
        }
    }
}
