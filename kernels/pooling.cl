// Pools of any size. The table lists, as columns, each pixel's window, or on the way back the
// pixels in whose windows it lies.

INLINE working const uint* pixels_around(const Context* c, const Op* op, uint column) {
    return (working const uint*)c->memory + op->image.table + column / op->image.pitch * op->image.entries;
}

INLINE void pool(const Context* c, const Op* op, Tile tile) {
    const bool averages = op->flags & FLAG_AVERAGES;
    FOR_MY_COLUMNS (column, op, tile) {
        working const uint* window = pixels_around(c, op, column);
        const uint channel = column % op->image.pitch;
        FOR_MY_ROWS (row, op, tile) {
            Vec result = averages ? 0.0f : -INFINITY;
            Mask where = window[0];
            _Pragma("unroll 4") for (uint tap = 0; tap < op->image.entries; ++tap) {
                const Vec value = load(cell(c, op->a, row, window[tap] + channel));
                const Mask better = beats(value, result);
                where = better ? (Mask)(window[tap]) : where;
                result = averages ? result + value : (better ? value : result);
            }
            store_outputs(c, op, row, column, result * as_float(op->scale), 1.0f);
            if (!averages && !(op->flags & FLAG_INFERENCE)) {
                store(cell(c, op->b, row, column), as_vec(where));
            }
        }
    }
}

INLINE void unpool(const Context* c, const Op* op, Tile tile) {
    FOR_MY_COLUMNS (column, op, tile) {
        working const uint* users = pixels_around(c, op, column);
        const uint channel = column % op->image.pitch;
        FOR_MY_ROWS (row, op, tile) {
            const Held held = prepare_way_back(c, op, row, column);
            Vec sums = 0.0f;
            for (uint i = 0; i < op->image.entries && users[i] != NO_PIXEL; ++i) {
                const Vec delta = load(cell(c, op->a, row, users[i] + channel));
                if (op->flags & FLAG_AVERAGES) {
                    sums += delta;
                } else {
                    const Mask where = as_mask(load(cell(c, op->b, row, users[i] + channel)));
                    sums += where == (int)(column - channel) ? delta : (Vec)(0.0f);
                }
            }
            finish_way_back(c, op, row, column, held, sums * as_float(op->scale));
        }
    }
}
