// Weights and what their optimiser remembers of them.
typedef struct {
    Vec value, first, second;
} Weights;

INLINE bool keeps_second_moment(const Op* op) {
    return op->function >= OPTIMIZER_RMSPROP;
}

INLINE working float* state_of(const Op* op, working float* weights, enum StateArray array) {
    return weights + (size_t)array * op->state_stride;
}

INLINE Weights load_weights(const Op* op, working float* at) {
    Weights w = {load(at), (Vec)(0.0f), (Vec)(0.0f)};
    if (op->flags & FLAG_MOMENTUM) {
        w.first = load(state_of(op, at, STATE_FIRST_MOMENT));
    }
    if (keeps_second_moment(op)) {
        w.second = load(state_of(op, at, STATE_SECOND_MOMENT));
    }
    return w;
}

INLINE Vec moving_mean(Vec mean, Vec value, float decay) {
    return fma((Vec)(decay), mean, (1.0f - decay) * value);
}

// Returns a row of weights after one step, and stores the optimiser's memory of it.
INLINE Vec stepped(const Context* c, const Op* op, uint row, working float* at, Weights w, Vec gradient) {
    const Burst* tuning = &c->burst;
    if (op->flags & FLAG_DECAYS && row < op->decayed_rows) {
        gradient = fma((Vec)(tuning->l1), sign(w.value), gradient);
        if (op->function == OPTIMIZER_ADAMW) {
            w.value = fma((Vec)(-c->pass.rate * tuning->l2), w.value, w.value);
        } else {
            gradient = fma((Vec)(tuning->l2), w.value, gradient);
        }
    }

    Vec direction = gradient;
    if (op->flags & FLAG_MOMENTUM) {
        w.first = keeps_second_moment(op) ? moving_mean(w.first, gradient, tuning->momentum)
                                          : fma((Vec)(tuning->momentum), w.first, gradient);
        direction =
            op->function == OPTIMIZER_NESTEROV ? fma((Vec)(tuning->momentum), w.first, gradient) : w.first;
        store(state_of(op, at, STATE_FIRST_MOMENT), w.first);
    }
    if (keeps_second_moment(op)) {
        w.second = moving_mean(w.second, gradient * gradient, tuning->second_decay);
        direction = quick_divide(
            direction, fma(quick_sqrt(w.second), (Vec)(c->pass.second_correction), (Vec)(tuning->epsilon)));
        store(state_of(op, at, STATE_SECOND_MOMENT), w.second);
    }
    return fma((Vec)(-c->pass.rate * c->pass.first_correction), direction, w.value);
}
