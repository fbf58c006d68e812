// Runs a stretch of a plan. Both schedules are this kernel: many work-groups on the ops of one
// stage and one pass, or one work-group on every op of many passes.

INLINE void run_task(const Context* c, const Op* op, uint task) {
    Tile tile;
    tile.row = (op->tiles_across == 1 ? task : task / op->tiles_across) * op->tile_rows;
    tile.column = (op->tiles_across == 1 ? 0 : task % op->tiles_across) * op->tile_columns;
    const uint rows = op->flags & FLAG_INFERENCE ? c->pass.rows : op->rows;
    tile.row_end = clamp(rows, tile.row, tile.row + op->tile_rows);
    tile.column_end = min(op->columns, tile.column + op->tile_columns);

    if (op->kind <= OP_GATHER_TARGETS) {
        gather(c, op, tile);
    } else if (op->kind == OP_LOSS) {
        score_rows(c, op, tile);
    } else if (op->kind <= OP_GRADIENT) {
        multiply(c, op, tile);
    } else if (op->kind == OP_UPDATE) {
        update_weights(c, op, tile);
    } else {
        sum_chunks(c, op, tile);
    }
}

INLINE void run_op(const Context* c, Op op) {
    op.a = in_pass(op.a, c->pass_number);
    op.b = in_pass(op.b, c->pass_number);
    const uint tasks = op.flags & FLAG_STEP_END && !c->pass.closes_step ? 0 : op.tasks;
    // A group before first_group wraps around to a task that does not exist.
    for (uint task = (uint)get_group_id(0) - op.first_group; task < tasks; task += get_num_groups(0)) {
        run_task(c, &op, task);
    }
    if (op.flags & FLAG_WAIT) {
        GROUP_BARRIER(CLK_GLOBAL_MEM_FENCE);
    }
}

// `stretch` is the offset of the first op, the number of ops, the first pass and the number of passes.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
run_ops(global float* memory, global const uchar* restrict inputs, global const float* restrict targets, uint4 stretch) {
    local float4 scratch[GROUP == 1 ? 1 : SCRATCH_FLOATS / 4];
    global const Op* ops = (global const Op*)(memory + stretch.x);
    Context c;
    c.memory = memory;
    c.inputs = inputs;
    c.targets = targets;
    c.scratch = scratch;
    c.burst = *(global const Burst*)memory;
    for (c.pass_number = stretch.z; c.pass_number < stretch.z + stretch.w; ++c.pass_number) {
        c.pass = passes_in(memory)[c.pass_number];
        for (uint i = 0; i < stretch.y; ++i) {
            run_op(&c, ops[i]);
        }
    }
}
