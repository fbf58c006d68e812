// What comes before and after the passes of a burst, for all of them at once.
#define FOR_MY_ITEMS(name, count)                                                                            \
    const uint each = divide_up(count, get_global_size(0));                                                  \
    for (uint name = get_global_id(0) * each, end = min(name + each, count); name < end; ++name)

// Chooses each pass's samples from `set`, unless the host does and streams them.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
pick_samples(global float* buffer, ulong2 seats, global const uint* restrict set) {
    global float* memory = OWN_MEMORY;
    const Burst burst = *(global const Burst*)memory;
    if (get_global_id(0) == 0) {
        ((global uint*)memory)[burst.arrivals] = 0;
    }
    FOR_MY_ITEMS (slot, burst.passes * burst.pass_rows) {
        const Pass pass = PASSES[slot / burst.pass_rows];
        ((global uint*)memory)[burst.picks + slot] =
            burst.ring_passes > 0 ? slot % (burst.ring_passes * burst.pass_rows)
                                  : set[place_in_set(&burst, &pass, slot % burst.pass_rows)];
    }
}

// Adds up each pass's scores in chunks, so that no sum depends on the length of the burst.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void total_scores(global float* buffer,
                                                                            ulong2 seats) {
    global float* memory = OWN_MEMORY;
    const Burst burst = *(global const Burst*)memory;
    const uint chunks = divide_up(burst.pass_rows, SCORE_CHUNK);
    FOR_MY_ITEMS (slot, burst.passes * chunks) {
        const uint pass = slot / chunks, first = slot % chunks * SCORE_CHUNK;
        const uint row_end = min(first + SCORE_CHUNK, PASSES[pass].rows);
        global const float2* scores = (global const float2*)(memory + burst.scores) + pass * burst.pass_rows;
        float2 total = 0.0f;
        for (uint row = first; row < row_end; ++row) {
            total += scores[row];
        }
        ((global float2*)(memory + burst.totals))[slot] = total;
    }
}
