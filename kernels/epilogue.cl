// What becomes of a product's sums. A tile body calls `prepare` for a vector of the result, early
// if it wants the loads under way, then `finish` with the sums.

// Whether the depth of an operand runs along its rows in memory.
INLINE bool a_runs_along_depth(const Op* op) {
    return op->kind == OP_FORWARD || op->kind == OP_BACKWARD;
}

INLINE bool b_runs_along_depth(const Op* op) {
    return op->kind == OP_BACKWARD;
}

// The cell of an operand that meets `line` (a row of a, a column of b) at depth k.
INLINE global const float* operand_cell(const Context* c, Matrix matrix, bool along_depth, uint line,
                                        uint k) {
    return along_depth ? cell(c, matrix, line, k) : cell(c, matrix, k, line);
}

// The 16 × 16 block of an operand at a 16-deep step.
// Lines past the edge repeat the last block, and their sums are dropped.
INLINE global const float* block_at(const Context* c, Matrix matrix, bool along_depth, uint line, uint lines,
                                    uint step) {
    const uint stride = along_depth ? matrix.panel_stride : PANEL * PANEL;
    return operand_cell(c, matrix, along_depth, SMALLER(line, (lines - 1) / PANEL * PANEL), 0) +
           (size_t)step * stride;
}

// What the result's place holds now: slopes, weights or a gradient so far. For outputs, their targets.
typedef Weights Held;

INLINE Held prepare(const Context* c, const Op* op, uint row, uint column) {
    global float* at = cell(c, op->out, row, column);
    Held held = {(Vec)(0.0f), (Vec)(0.0f), (Vec)(0.0f)};
    if (op->kind == OP_LEARN) {
        held = load_weights(op, at);
    } else if (op->kind == OP_BACKWARD) {
        held.value = load(at);
    } else if (op->kind == OP_GRADIENT && !c->pass.opens_step) {
        held.value = load(state_of(op, at, STATE_GRADIENT));
    } else if (op->kind == OP_FORWARD && op->flags & FLAG_ENDS_IN_LOSS) {
        held.value = targets_of(c, op, row, column);
    }
    return held;
}

INLINE void finish(const Context* c, const Op* op, uint row, uint column, Held held, Vec sums) {
    global float* at = cell(c, op->out, row, column);
    if (op->kind == OP_LEARN) {
        optimize(c, op, row, at, held, sums);
    } else if (op->kind == OP_BACKWARD) {
        store(at, padded(sums * held.value, column, op->columns, 0.0f));
    } else if (op->kind == OP_GRADIENT) {
        store(state_of(op, at, STATE_GRADIENT), held.value + sums);
    } else {
        Vec slope;
        const Vec value = activate(op->function, sums, &slope);
        store(at, with_bias_column(value, column, op->columns));
        if (op->flags & FLAG_ENDS_IN_LOSS) {
            Vec answer, derivative;
            output_loss(op->loss, value, held.value, &answer, &derivative);
            slope = delta_of(c, op, row, column, derivative * slope * c->burst.output_share);
        }
        if (!(op->flags & FLAG_INFERENCE)) {
            store(cell(c, op->slopes, row, column), padded(slope, column, op->columns, 0.0f));
        }
    }
}
