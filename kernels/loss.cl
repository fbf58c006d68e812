// Losses that concern one output at a time. Softmax needs the whole row, and is with the scoring.

// One output's loss against its target; also sets the answer it stands for and the derivative.
INLINE Vec output_loss(uint function, Vec output, Vec target, Vec* answer, Vec* derivative) {
    if (function == LOSS_BINARY_CROSS_ENTROPY) {
        *answer = sigmoid(output);
        *derivative = *answer - target;
        return LARGER(output, (Vec)(0.0f)) - output * target + log(1.0f + exp(-fabs(output)));
    }
    if (function == LOSS_PERCEPTRON) {
        *answer = output > 0.0f ? (Vec)(1.0f) : (Vec)(0.0f);
        *derivative = *answer - target;
        return *derivative * output;
    }
    const Vec error = output - target;
    *answer = output;
    if (function == LOSS_HUBER) {
        const Mask far = fabs(error) > 1.0f;
        *derivative = far ? sign(error) : error;
        return far ? fabs(error) - 0.5f : 0.5f * error * error;
    }
    *derivative = error + error;
    return error * error;
}

INLINE Vec targets_of(const Context* c, const Op* op, uint row, uint column) {
    if (!(op->flags & FLAG_LABELS)) {
        return load(cell(c, op->targets, row, column));
    }
    // A single output stands for the second of two classes.
    const float label = *cell(c, op->targets, row, 0);
    return op->columns == 1 ? (Vec)(label) : one_hot(column, (uint)label);
}

// Rows that only fill up a short batch get no delta.
INLINE Vec delta_of(const Context* c, const Op* op, uint row, uint column, Vec derivative) {
    if (op->flags & FLAG_WEIGHS) {
        derivative *= c->memory[op->addend.start + (uint)*cell(c, op->targets, row, 0)];
    }
    return padded(derivative * c->pass.share, column, row < c->pass.rows ? op->columns : 0, 0.0f);
}
