// A wait for the whole grid, on NVIDIA. OpenCL does not promise that all groups run at once, so
// the wait is bounded. One that gives up releases all later waits and leaves its mark in the
// counter; the host then undoes the burst and goes back to a launch for each stage.
#ifndef MOST_SPINS
#define MOST_SPINS (1U << 17)
#endif

INLINE void wait_for_grid(const Context* c, uint* expected) {
    global uint* arrivals = (global uint*)c->buffer + c->burst.arrivals;
    *expected += get_num_groups(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 0) {
        __asm__ volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(arrivals) : "memory");
        uint seen = 0;
        for (uint spins = 0; seen < *expected && spins < MOST_SPINS; ++spins) {
            __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
        }
        if (seen < *expected) {
            atomic_or(arrivals, (uint)GAVE_UP_WAITING);
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// A second round starts from the last group, since the first have the longest tasks.
#define FOR_MY_GROUPS(name, count, grid)                                                                     \
    ROLLED for (uint name = get_group_id(0), round = 1; round <= divide_up(count, grid);                     \
                name = 2 * round * (grid) - 1 - name, ++round)

// The wait empties the cache, so each op of a chain would wait for its weights in turn. This asks for them
// at the chain's start. A prefetch would stop at the outer cache, so it copies a float of every eight to
// `spare`.
INLINE void fetch_weights_early(const Context* c, uint group, Op op, local float* spare) {
    const uint in_panel = round_up(op.depth, PANEL) * PANEL / 8,
               count = divide_up(op.columns, PANEL) * in_panel;
    if (group < op.tasks) {
        UNROLL for (uint first = 0; first < count; first += GROUP) {
            const uint i = min(first + ITEM, count - 1);
            __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"((uint)(size_t)(spare + ITEM)),
                             "l"(cell(c, op.b, 0, i / in_panel * PANEL) + i % in_panel * 8));
        }
    }
}
