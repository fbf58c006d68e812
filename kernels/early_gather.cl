// A lone work-group that gathers one vector a work-item never waits for it: the vector, and before that
// its sample's number, each have a whole pass to arrive. Work-items with nothing to gather repeat another's
// loads.
INLINE uint my_only_row(const Op* op) {
    return ROTATED_ITEM(op) >> LANE_SHIFT(op);
}

INLINE void ask_for_pick(const Context* c, const Op* op, uint pass) {
    c->early[op->kind].pick =
        picks_of(c, min(pass, c->burst.passes - 1))[SMALLER(my_only_row(op), op->rows - 1)];
}

INLINE void ask_for_sample(const Context* c, const Op* op, uint pass) {
    const Source source = source_of(c, op);
    const uint column = within(op, LANE(op) * VEC);
    Early* early = c->early + op->kind;
    early->values = read_sample(source.set, source.bytes, (size_t)early->pick * op->columns + column,
                                op->columns - column);
    ask_for_pick(c, op, pass + 1);
}

INLINE void start_gathering_early(const Context* c, Op op, uint first_pass) {
    ask_for_pick(c, &op, first_pass + 1);
    ask_for_sample(c, &op, first_pass + 1);
}

// An op with FLAG_AHEAD stores what has arrived, and one without asks for more. A warp waits for all its
// loads at once, so the stores of inputs and targets both come first.
INLINE void gather_early(const Context* c, const Op* op) {
    if (!(op->flags & FLAG_AHEAD)) {
        ask_for_sample(c, op, c->pass_number + 2);
    } else if (my_only_row(op) < op->rows && LANE(op) * VEC < op->columns) {
        store_sample(c, op, c->pass_number + 1, my_only_row(op), LANE(op) * VEC, c->early[op->kind].values);
    }
}
