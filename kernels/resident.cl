// A wait for the whole grid, on NVIDIA. OpenCL does not promise that all groups run at once, so
// the wait is bounded. One that gives up releases all later waits and leaves its mark in the
// counter; the host then undoes the burst and goes back to a launch for each stage.
#ifndef MOST_SPINS
#define MOST_SPINS (1U << 17)
#endif

INLINE void wait_for_grid(const Context* c, uint* expected) {
    global uint* arrivals = (global uint*)c->memory + c->burst.arrivals;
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

#define FOR_MY_GROUPS(name, count, grid)                                                                     \
    ROLLED for (uint name = get_group_id(0), left = divide_up(count, grid); left > 0; --left, name += (grid))
