// Runs any plan from its records, so that no edit of a network waits for a compiler. Both
// schedules are this kernel: many work-groups on the ops of one stage and one pass, or one
// work-group on every op of many passes.
#define INTERPRETER(name, is_light)                                                                          \
    PLAN_KERNEL(name) {                                                                                      \
        OPEN_CONTEXT(c);                                                                                     \
        global const Op* ops = (global const Op*)(memory + stretch.x);                                       \
        FOR_EACH_PASS (c, stretch.w) {                                                                       \
            for (uint i = 0; i < stretch.y; ++i) {                                                           \
                run_op(&c, get_group_id(0), ops[i], is_light);                                               \
            }                                                                                                \
        }                                                                                                    \
    }

INTERPRETER(run_ops, false)

// Without the products' registers, a GPU runs several groups at once and hides their waits for memory.
#if GROUP > 1
INTERPRETER(run_light_ops, true)
#endif
