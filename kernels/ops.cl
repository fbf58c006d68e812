// Runs one op of a plan, and what every kernel that does so is made of.

INLINE void run_light_task(const Context* c, const Op* op, Tile tile) {
    if (HAS_IMAGES && op->kind == OP_POOL) {
        pool(c, op, tile);
    } else if (HAS_IMAGES && op->kind == OP_UNPOOL) {
        unpool(c, op, tile);
    } else if (op->kind == OP_DROPOUT) {
        drop_out(c, op, tile);
    } else if (op->kind == OP_NORMALIZE) {
        normalize_rows(c, op, tile);
    } else if (op->kind == OP_UNNORMALIZE) {
        unnormalize_rows(c, op, tile);
    } else if (op->kind == OP_RADIAL) {
        radiate(c, op, tile);
    } else if (op->kind == OP_UNRADIAL) {
        unradiate(c, op, tile);
    } else if (op->kind == OP_RADIAL_GRADIENT) {
        sum_radial_gradient(c, op, tile);
    } else if (is_thin(op) && op->kind != OP_FORWARD) {
        learn_thin(c, op, tile);
#if GROUP == 1
    } else if (is_thin(op)) {
        forward_thin(c, op, tile);
#endif
    } else {
        reduce(c, op, tile);
    }
}

INLINE void run_product(const Context* c, const Op* op, Tile tile) {
#if GROUP > 1
    if (op->flags & FLAG_SHALLOW) {
        multiply_in_place(c, op, tile);
        return;
    }
#endif
    multiply(c, op, tile);
}

INLINE void run_task(const Context* c, const Op* op, uint task, uint families) {
    Tile tile;
    tile.row = (op->tiles_across == 1 ? task : task / op->tiles_across) * op->tile_rows;
    tile.column = (op->tiles_across == 1 ? 0 : task % op->tiles_across) * op->tile_columns;
    const uint rows = op->flags & FLAG_INFERENCE ? rows_of_samples(op, c->pass.rows) : op->rows;
    tile.row_end = SMALLER(rows, tile.row + op->tile_rows);
    tile.column_end = SMALLER(op->columns, tile.column + op->tile_columns);

    if (families == FAMILY_LIGHT || (families == FAMILY_ANY && family_of(op) == FAMILY_LIGHT)) {
        run_light_task(c, op, tile);
    } else if (families == FAMILY_TILES || (families == FAMILY_ANY && family_of(op) == FAMILY_TILES)) {
        run_product(c, op, tile);
    } else if (IS_KEPT(op)) {
        gather_early(c, op);
    } else if (op->kind <= OP_GATHER_TARGETS) {
        gather(c, op, tile);
    } else if (op->kind == OP_LOSS) {
        score_rows(c, op, tile);
    } else if (op->kind == OP_UPDATE) {
        update_weights(c, op, tile);
    } else {
        sum_chunks(c, op, tile);
    }
}

INLINE void run_op(const Context* c, uint group, Op op, uint families) {
    op.a = in_pass(op.a, c->pass_number);
    op.addend = in_pass(op.addend, c->pass_number);
    op.targets = in_pass(op.targets, c->pass_number);
    // A group before first_group wraps around to a task that does not exist.
    const uint task = group - op.first_group;
    if (task < op.tasks && (c->pass.closes_step || !(op.flags & FLAG_STEP_END))) {
        run_task(c, &op, task, families);
    }
    if (op.flags & FLAG_WAIT) {
        GROUP_BARRIER(WORKING_FENCE);
    }
}

// `stretch` is the offset of the first op, the number of ops, the first pass and the number of passes.
#define PLAN_KERNEL(name)                                                                                    \
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void name(                                     \
        global float* buffer, ulong2 seats, global const uchar* restrict inputs,                             \
        global const float* restrict targets, uint4 stretch)

#define OPEN_CONTEXT(c, scratch_floats, memory)                                                              \
    local float4 scratch[(scratch_floats) / 4] __attribute__((aligned(128)));                                \
    float4 kept[4 * KEPT_TURNS];                                                                             \
    Early early[2];                                                                                          \
    Context c = {OWN_MEMORY, memory,  PASSES,                                                                \
                 inputs,     targets, scratch,                                                               \
                 kept,       early,   *(global const Burst*)(OWN_MEMORY)}

// Before the first step or after the last, for the stretch of the buffer that local memory stands for.
INLINE void move_held_memory(const Context* c, uint first, uint floats, bool into_local) {
    global float4* home = (global float4*)(c->buffer + first);
    working float4* held = (working float4*)c->memory;
    _Pragma("unroll 8") for (uint i = ITEM; i < floats / 4; i += GROUP) {
        if (into_local) {
            held[i] = home[i];
        } else {
            home[i] = held[i];
        }
    }
    GROUP_BARRIER(WORKING_FENCE);
}

INLINE void enter_pass(Context* c, uint number, Pass pass) {
    c->pass_number = number;
    c->pass = pass;
    c->pass.rate *= c->burst.rate;
}

// Each pass's record is loaded a pass early. Reading one past the last stays inside the buffer.
INLINE bool enter_next_pass(Context* c, uint number) {
    enter_pass(c, number, c->next_pass);
    c->next_pass = c->passes[number + 1];
    return true;
}

#define FOR_EACH_PASS(c, count)                                                                              \
    c.next_pass = c.passes[stretch.z];                                                                       \
    for (uint done = 0; done < (count) && enter_next_pass(&c, stretch.z + done); ++done)
