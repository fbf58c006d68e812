// Scores each row's outputs. In inference it turns them into answers, and softmax's into deltas in training.

// What the lanes of a row have seen of it.
typedef struct {
    float top;   // the largest output
    float guess; // the first column that holds it
    float total; // softmax: the sum of exp(output - top); otherwise the sum of losses
    float error; // softmax: the right class's output; otherwise the sum of absolute errors
} Tally;

// A column that exists, for a lane that is past the last. Loading that costs a GPU less than a branch.
INLINE uint within(const Op* op, uint column) {
    return GROUP == 1 ? column : SMALLER(column, (op->columns - 1) / VEC * VEC);
}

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
        global float* at = cell(c, op->out, row, column);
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

// Every work-item of the group must call this.
INLINE Tally merge_lanes(const Context* c, const Op* op, Tally mine) {
#if GROUP == 1
    return mine;
#else
    if (LANES(op) == 1) {
        return mine;
    }
    c->scratch[ITEM] = (float4)(mine.top, mine.guess, mine.total, mine.error);
    barrier(CLK_LOCAL_MEM_FENCE);
    local const float4* lanes = c->scratch + ITEM - LANE(op);
    Tally all = {-MAXFLOAT, MAXFLOAT, 0.0f, 0.0f};
    for (uint i = 0; i < LANES(op); ++i) {
        all.top = LARGER(lanes[i].x, all.top);
    }
    for (uint i = 0; i < LANES(op); ++i) {
        const float4 lane = lanes[i];
        all.guess = lane.x == all.top ? SMALLER(lane.y, all.guess) : all.guess;
        all.total += op->loss == LOSS_CROSS_ENTROPY ? lane.z * quick_exp(lane.x - all.top) : lane.z;
        all.error += lane.w;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return all;
#endif
}

INLINE void normalize_softmax(const Context* c, const Op* op, Tile tile, uint row, Tally all) {
    const float scale = quick_divide(1.0f, all.total);
    FOR_MY_COLUMNS (column, op, tile) {
        global float* at = cell(c, op->out, row, column);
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
        (global float2*)(c->memory + c->burst.scores) + c->pass_number * c->burst.pass_rows;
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
