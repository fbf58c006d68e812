// The end of a step whose gradient was stored: its norm, then the update.

// One level of a tree of sums, whose shape follows from the network alone.
INLINE void sum_chunks(const Context* c, const Op* op, Tile tile) {
    FOR_MY_ROWS (chunk, op, tile) {
        Vec sums = 0.0f;
        for (uint i = chunk * SUM_CHUNK; i < min((chunk + 1) * SUM_CHUNK, op->depth); i += VEC) {
            const Vec values = load(c->memory + op->a.start + i);
            sums = op->kind == OP_SQUARES ? fma(values, values, sums) : sums + values;
        }
        c->memory[op->out.start + chunk] = sum_of(sums);
    }
}

INLINE void update_weights(const Context* c, const Op* op, Tile tile) {
    float scale = 1.0f;
    if (op->flags & FLAG_CLIP) {
        const float norm = sqrt(c->memory[op->a.start]);
        scale = norm <= c->burst.clip ? 1.0f : c->burst.clip / norm;
    }
    FOR_MY_ROWS (row, op, tile) {
        FOR_MY_COLUMNS (column, op, tile) {
            working float* at = cell(c, op->out, row, column);
            const Vec gradient = load(state_of(op, at, STATE_GRADIENT));
            store(at, stepped(c, op, row, at, load_weights(op, at), gradient * scale));
        }
    }
}
