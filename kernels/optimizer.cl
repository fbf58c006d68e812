// Weights and what their optimiser remembers of them.
typedef struct {
    Vec value, first, second;
} Weights;

INLINE bool keeps_first_moment(const Context* c, const Op* op) {
    return op->function >= OPTIMIZER_ADAM || (op->function != OPTIMIZER_RMSPROP && c->burst.momentum != 0.0f);
}

INLINE bool keeps_second_moment(const Op* op) {
    return op->function >= OPTIMIZER_RMSPROP;
}

INLINE uint state_offset(const Op* op, uint offset, enum StateArray array) {
    return offset + array * op->state_stride;
}

INLINE Weights load_weights(const Context* c, const Op* op, uint offset) {
    Weights w = {load(c, offset), (Vec)(0.0f), (Vec)(0.0f)};
    if (keeps_first_moment(c, op)) {
        w.first = load(c, state_offset(op, offset, STATE_FIRST_MOMENT));
    }
    if (keeps_second_moment(op)) {
        w.second = load(c, state_offset(op, offset, STATE_SECOND_MOMENT));
    }
    return w;
}

INLINE Vec moving_mean(Vec mean, Vec value, float decay) {
    return fma((Vec)(decay), mean, (1.0f - decay) * value);
}

// Takes one step on a row of weights and stores it. The last row holds biases, which do not decay.
INLINE void optimize(const Context* c, const Op* op, uint row, uint offset, Weights w, Vec gradient) {
    const Burst* tuning = &c->burst;
    if ((tuning->l1 != 0.0f || tuning->l2 != 0.0f) && row + 1 < op->rows) {
        gradient = fma((Vec)(tuning->l1), sign(w.value), gradient);
        if (op->function == OPTIMIZER_ADAMW) {
            w.value = fma((Vec)(-c->pass.rate * tuning->l2), w.value, w.value);
        } else {
            gradient = fma((Vec)(tuning->l2), w.value, gradient);
        }
    }

    Vec direction = gradient;
    if (keeps_second_moment(op)) {
        if (op->function != OPTIMIZER_RMSPROP) {
            w.first = moving_mean(w.first, gradient, tuning->momentum);
            direction = w.first * c->pass.first_correction;
        }
        w.second = moving_mean(w.second, gradient * gradient, tuning->second_decay);
        direction /= fma(sqrt(w.second), (Vec)(c->pass.second_correction), (Vec)(tuning->epsilon));
        store(c, state_offset(op, offset, STATE_SECOND_MOMENT), w.second);
    } else if (keeps_first_moment(c, op)) {
        w.first = fma((Vec)(tuning->momentum), w.first, gradient);
        direction =
            op->function == OPTIMIZER_NESTEROV ? fma((Vec)(tuning->momentum), w.first, gradient) : w.first;
    }
    if (keeps_first_moment(c, op)) {
        store(c, state_offset(op, offset, STATE_FIRST_MOMENT), w.first);
    }
    store(c, offset, fma((Vec)(-c->pass.rate), direction, w.value));
}
