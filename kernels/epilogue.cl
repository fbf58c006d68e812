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
INLINE uint operand_offset(Matrix matrix, bool along_depth, uint line, uint k) {
    return along_depth ? cell_offset(matrix, line, k) : cell_offset(matrix, k, line);
}

// What the result's place holds now: slopes, weights or a gradient so far.
typedef Weights Held;

INLINE Held prepare(const Context* c, const Op* op, uint row, uint column) {
    const uint offset = cell_offset(op->out, row, column);
    Held held = {(Vec)(0.0f), (Vec)(0.0f), (Vec)(0.0f)};
    if (op->kind == OP_LEARN) {
        held = load_weights(c, op, offset);
    } else if (op->kind == OP_BACKWARD) {
        held.value = load(c, offset);
    } else if (op->kind == OP_GRADIENT && !c->pass.opens_step) {
        held.value = load(c, state_offset(op, offset, STATE_GRADIENT));
    }
    return held;
}

INLINE void finish(const Context* c, const Op* op, uint row, uint column, Held held, Vec sums) {
    const uint offset = cell_offset(op->out, row, column);
    if (op->kind == OP_LEARN) {
        optimize(c, op, row, offset, held, sums);
    } else if (op->kind == OP_BACKWARD) {
        store(c, offset, padded(sums * held.value, column, op->columns, 0.0f));
    } else if (op->kind == OP_GRADIENT) {
        store(c, state_offset(op, offset, STATE_GRADIENT), held.value + sums);
    } else {
        Vec slope;
        const Vec value = activate(op->function, sums, &slope);
        store(c, offset, with_bias_column(value, column, op->columns));
        if (!(op->flags & FLAG_INFERENCE)) {
            store(c, cell_offset(op->slopes, row, column), padded(slope, column, op->columns, 0.0f));
        }
    }
}
