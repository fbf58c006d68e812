// Scores each row's outputs. In inference it turns them into answers, and softmax's into deltas in training.

// What the lanes of a row have seen of it.
typedef struct {
    float top;   // the largest output
    float guess; // the first column that holds it
    float total; // softmax: the sum of exp(output - top); otherwise the sum of losses
    float error; // softmax: the right class's output; otherwise the sum of absolute errors
} Tally;

#define FOR_EVERY_TURN(name, op)                                                                             \
    UNROLL_ON_GPU for (uint turn = 0, name = LANE(op) * VEC; turn < (op)->columns;                           \
                       turn += LANES(op) * VEC, name += LANES(op) * VEC)

INLINE Vec outputs_of(const Context* c, const Op* op, uint row, uint column) {
    return padded(load(cell(c, op->a, row, within(op, column))), column, op->columns, -INFINITY);
}

// Goes through this lane's columns. All but softmax, which needs the whole row, are done after it.
INLINE Tally tally_columns(const Context* c, const Op* op, uint row) {
    Vec tops = -MAXFLOAT;
    if (op->flags & FLAG_LABELS) {
        FOR_EVERY_TURN(column, op) {
            const Vec outputs = outputs_of(c, op, row, column);
            tops = LARGER(outputs, tops);
        }
    }
    const float top = largest_of(tops);

    Vec guesses = MAXFLOAT, totals = 0.0f, errors = 0.0f;
    FOR_EVERY_TURN(column, op) {
        working float* at = cell(c, op->out, row, column);
        const Vec outputs = outputs_of(c, op, row, column);
        guesses = outputs == top ? SMALLER(guesses, convert_vec(columns_from(column))) : guesses;
        Vec result;
        if (op->loss == LOSS_CROSS_ENTROPY) {
            result = quick_exp(outputs - top);
            totals += result;
            errors += targets_of(c, op, row, column) > 0.0f ? outputs : (Vec)(0.0f);
        } else {
            const Vec targets = targets_of(c, op, row, within(op, column));
            Vec derivative;
            const Vec losses = output_loss(op->loss, outputs, targets, &result, &derivative);
            totals += padded(losses, column, op->columns, 0.0f);
            errors += padded(fabs(result - targets), column, op->columns, 0.0f);
        }
        // A CPU keeps the exponentials for later. A GPU works them out again sooner than it loads them.
        if (op->loss == LOSS_CROSS_ENTROPY ? GROUP == 1
                                           : op->flags & FLAG_INFERENCE && column < op->columns) {
            store(at, result);
        }
    }
    const Tally tally = {top, smallest_of(guesses), sum_of(totals), sum_of(errors)};
    return tally;
}

#if GROUP > 1
// The values of the lane whose number differs in this bit. Every work-item of the group must call this.
INLINE float4 of_other_lane(const Context* c, float4 mine, uint bit) {
#if HAS_PTX
    float parts[4] = {mine.x, mine.y, mine.z, mine.w};
    UNROLL for (uint i = 0; i < 4; ++i) {
        __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+f"(parts[i]) : "r"(bit));
    }
    return (float4)(parts[0], parts[1], parts[2], parts[3]);
#else
    // Rounds take two places in turn, so that each needs one barrier.
    local float4* lanes = c->scratch + (bit & 0xa ? GROUP : 0);
    lanes[ITEM] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    return lanes[ITEM ^ bit];
#endif
}
#endif

// Lanes merge in pairs, and both of a pair get the same bits. Every work-item of the group must call this.
INLINE Tally merge_lanes(const Context* c, const Op* op, Tally all) {
#if GROUP > 1
    UNROLL_IF_KNOWN for (uint bit = 1; bit < LANES(op); bit *= 2) {
        const float4 other = of_other_lane(c, (float4)(all.top, all.guess, all.total, all.error), bit);
        const float top = LARGER(other.x, all.top);
        all.guess = SMALLER(other.x == top ? other.y : MAXFLOAT, all.top == top ? all.guess : MAXFLOAT);
        all.total = op->loss == LOSS_CROSS_ENTROPY
                        ? other.z * quick_exp(other.x - top) + all.total * quick_exp(all.top - top)
                        : other.z + all.total;
        all.error += other.w;
        all.top = top;
    }
    if (!HAS_PTX) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    return all;
}

INLINE void normalize_softmax(const Context* c, const Op* op, Tile tile, uint row, Tally all) {
    const float scale = quick_divide(1.0f, all.total);
    FOR_MY_COLUMNS (column, op, tile) {
        working float* at = cell(c, op->out, row, column);
        const Vec probabilities =
            scale * (GROUP == 1 ? load(at) : quick_exp(outputs_of(c, op, row, column) - all.top));
        store(at, op->flags & FLAG_INFERENCE
                      ? probabilities
                      : delta_of(c, op, row, column, probabilities - targets_of(c, op, row, column)));
    }
}

// The row's loss, and its measure: 1 for the right class, or the mean absolute error.
INLINE float2 score_of(const Context* c, const Op* op, uint row, Tally all) {
    if (!(op->flags & FLAG_LABELS)) {
        return (float2)(all.total, all.error) * c->burst.output_share;
    }
    const float label = *cell(c, op->targets, row, 0);
    const bool right = op->columns == 1 ? (all.top > 0.0f) == (label != 0.0f) : all.guess == label;
    const float loss = op->loss == LOSS_CROSS_ENTROPY ? log(all.total) + (all.top - all.error)
                                                      : all.total * c->burst.output_share;
    return (float2)(loss, right ? 1.0f : 0.0f);
}

INLINE void score_rows(const Context* c, const Op* op, Tile tile) {
    global float2* scores =
        (global float2*)(c->buffer + c->burst.scores) + c->pass_number * c->burst.pass_rows;
    for (uint first = 0; first < op->tile_rows; first += ROWS_AT_ONCE(op)) {
        const uint row = tile.row + first + (ROTATED_ITEM(op) >> LANE_SHIFT(op));
        Tally mine = {0.0f, 0.0f, 0.0f, 0.0f};
        if (row < tile.row_end) {
            mine = tally_columns(c, op, row);
        }
        const Tally all = merge_lanes(c, op, mine);
        if (row < tile.row_end) {
            if (op->loss == LOSS_CROSS_ENTROPY) {
                normalize_softmax(c, op, tile, row, all);
            }
            if (LANE(op) == 0) {
                scores[row] = score_of(c, op, row, all);
            }
        }
    }
}
