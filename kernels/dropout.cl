// Dropout scales a tensor's slopes along with its values, so the way back needs nothing more.
// Op::depth is the share silenced, of 2²⁴.
INLINE void drop_out(const Context* c, const Op* op, Tile tile) {
    FOR_MY_COLUMNS (column, op, tile) {
        const uint first = column / op->image.pitch * op->image.channels + column % op->image.pitch;
        FOR_MY_ROWS (row, op, tile) {
            const uint key = dropout_key(c->burst.seed, c->pass.epoch, c->pass.position + row, op->function);
            float factors[VEC];
            UNROLL for (uint i = 0; i < VEC; ++i) {
                factors[i] = random_bits(key, first + i) >> 8 < op->depth ? 0.0f : as_float(op->scale);
            }
            const Vec factor = padded(vload_vec(0, factors), column, op->columns, 1.0f);
            working float* values = cell(c, op->a, row, column);
            const Vec kept = load(values) * factor;
            if (keeps_slopes(op)) {
                working float* at = cell(c, op->slopes, row, column);
                const Vec slope = load(at);
                store(at, op->flags & FLAG_POOLED ? marked(marked(slope, 0) * factor, mark_of(slope))
                                                  : slope * factor);
            }
            store(values, kept);
        }
    }
}
