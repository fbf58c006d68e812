// What becomes of a product's sums. A tile body calls `prepare` for a vector of the result, early
// if it wants the loads under way, then `finish` with the sums.

// What the result's place holds now: slopes, weights or a gradient so far. For outputs, their targets.
typedef Weights Held;

// A slope of a pooled convolution carries in its last two bits which pixel of the four was the largest.
INLINE Vec marked(Vec slope, Mask position) {
    return as_vec((as_mask(slope) & ~3) | position);
}

INLINE Mask mark_of(Vec slope) {
    return as_mask(slope) & 3;
}

INLINE Held prepare_way_back(const Context* c, const Op* op, uint row, uint column) {
    Held held = {(Vec)(1.0f), (Vec)(0.0f), (Vec)(0.0f)};
    if (!(op->flags & FLAG_NO_SLOPES)) {
        held.value = load(cell(c, op->out, row, column));
    }
    if (op->flags & FLAG_ADDS) {
        held.first = load(cell(c, op->addend, row, column));
    }
    return held;
}

// Turns the loss's derivative by a tensor's values into its deltas. `sums` is zero in the padding.
INLINE void finish_way_back(const Context* c, const Op* op, uint row, uint column, Held held, Vec sums) {
    sums = op->flags & FLAG_ADDS ? sums + held.first : sums;
    if (!(HAS_IMAGES && op->flags & FLAG_POOLED)) {
        store(cell(c, op->out, row, column), sums * held.value);
        return;
    }
    const Vec delta = sums * marked(held.value, 0);
    UNROLL for (int position = 0; position < 4; ++position) {
        store(cell(c, op->out, row, column) +
                  position * (op->image.position_stride / PANEL * op->out.panel_stride),
              mark_of(held.value) == position ? delta : (Vec)(0.0f));
    }
}

INLINE bool keeps_slopes(const Op* op) {
    return !(op->flags & (FLAG_INFERENCE | FLAG_NO_SLOPES));
}

// For an op outside products, whose columns may be an image's.
INLINE void store_outputs(const Context* c, const Op* op, uint row, uint column, Vec values, Vec slopes) {
    const uint channel = column % op->image.pitch;
    store(cell(c, op->out, row, column),
          with_bias_column(padded(values, channel, op->image.channels, 0.0f), column, op->columns));
    if (keeps_slopes(op)) {
        store(cell(c, op->slopes, row, column), padded(slopes, channel, op->image.channels, 0.0f));
    }
}

INLINE Held prepare(const Context* c, const Op* op, uint row, uint column) {
    working float* at = cell(c, op->out, row, column);
    Held held = {(Vec)(0.0f), (Vec)(0.0f), (Vec)(0.0f)};
    if (op->kind == OP_LEARN) {
        held = load_weights(op, at);
    } else if (op->kind == OP_BACKWARD) {
        held = prepare_way_back(c, op, row, column);
    } else if (op->kind == OP_GRADIENT && !c->pass.opens_step) {
        held.value = load(state_of(op, at, STATE_GRADIENT));
    } else if (op->kind == OP_FORWARD && op->flags & FLAG_ENDS_IN_LOSS) {
        held.value = targets_of(c, op, row, column);
    }
    return held;
}

INLINE void finish(const Context* c, const Op* op, uint row, uint column, Held held, Vec sums) {
    working float* at = cell(c, op->out, row, column);
    if (op->kind == OP_LEARN) {
        store(at, stepped(c, op, row, at, held, sums));
    } else if (op->kind == OP_BACKWARD) {
        finish_way_back(c, op, row, column, held, padded(sums, column, op->columns, 0.0f));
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
        if (keeps_slopes(op)) {
            store(cell(c, op->slopes, row, column), padded(slope, column, op->columns, 0.0f));
        }
    }
}
