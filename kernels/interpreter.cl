// Runs any plan from its records, so that no edit of a network waits for a compiler. All schedules
// are this kernel: many work-groups on the ops of one stage and one pass, one work-group on every op
// of many passes, or a CPU's cores on a queue of the tasks of many passes.
#if GROUP > 1
#define INTERPRETER(name, families)                                                                          \
    PLAN_KERNEL(name) {                                                                                      \
        OPEN_CONTEXT(c, SCRATCH, OWN_MEMORY);                                                                \
        global const Op* ops = (global const Op*)(c.buffer + stretch.x);                                     \
        FOR_EACH_PASS (c, stretch.w) {                                                                       \
            for (uint i = 0; i < stretch.y; ++i) {                                                           \
                run_op(&c, get_group_id(0), ops[i], families);                                               \
            }                                                                                                \
        }                                                                                                    \
    }

INTERPRETER(run_ops, FAMILY_ANY)
// Without the products' registers, a GPU runs several groups at once and hides their waits for memory.
INTERPRETER(run_light_ops, FAMILY_LIGHT)
#else
// Waking a core takes longer than a small stage, so cores stay awake and wait for each other here. They
// only ever wait for tasks that a running core has taken, so it works with however many the driver starts.
PLAN_KERNEL(run_ops) {
    OPEN_CONTEXT(c, SCRATCH, OWN_MEMORY);
    global const Op* ops = (global const Op*)(c.buffer + stretch.x);
    volatile global uint* taken = (global uint*)c.buffer + c.burst.arrivals;
    volatile global uint* done = taken + PANEL;
    const uint queued = c.burst.queued_tasks;
    for (uint turn = 0;; ++turn) {
        const uint ticket = queued ? atomic_inc(taken) : 0;
        const uint pass = queued ? ticket / queued : turn, group = queued ? ticket % queued : get_group_id(0);
        if (pass >= stretch.w) {
            return;
        }
        enter_pass(&c, stretch.z + pass, c.passes[stretch.z + pass]);
        for (uint i = 0; i < stretch.y; ++i) {
            if (group - ops[i].first_group >= ops[i].tasks) {
                continue;
            }
            // The plain reads are cheap to repeat. The atomic one orders what follows.
            while (queued && (*done < pass * queued + ops[i].needed_tasks ||
                              atomic_or(done, 0) < pass * queued + ops[i].needed_tasks)) {
            }
            run_op(&c, group, ops[i], FAMILY_ANY);
        }
        if (queued) {
            atomic_inc(done);
        }
    }
}
#endif
