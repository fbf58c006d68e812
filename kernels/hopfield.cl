// A Hopfield network of `size` neurons, each +1 or -1. Weights and energies are whole numbers, `size`
// times the textbook's, so every device gives the same recall.

// Hebb's rule: neurons that agree in a pattern strengthen their link.
kernel void store_patterns(global int* weights, global const char* patterns, uint count, uint size) {
    const uint from = get_global_id(0) / size, to = get_global_id(0) % size;
    int sum = 0;
    for (uint pattern = 0; pattern < count; ++pattern) {
        sum += patterns[pattern * size + from] * patterns[pattern * size + to];
    }
    weights[from * size + to] = from == to ? 0 : sum;
}

static int field_at(global const int* weights, global const char* state, uint neuron, uint size) {
    int sum = 0;
    for (uint other = 0; other < size; ++other) {
        sum += weights[neuron * size + other] * state[other];
    }
    return sum;
}

// Each work-item lets one state settle, a neuron at a time. Its log holds the number of flips and the
// first energy, then each flipped neuron with the energy after it.
kernel void settle(global const int* weights, global char* states, global int2* logs, uint size, uint side,
                   uint most_flips) {
    global char* state = states + get_global_id(0) * size;
    global int2* flips = logs + get_global_id(0) * (most_flips + 1);
    int first = 0;
    for (uint neuron = 0; neuron < size; ++neuron) {
        first -= state[neuron] * field_at(weights, state, neuron, size);
    }
    first /= 2;

    int energy = first;
    uint count = 0;
    for (uint sweep = 0, before = UINT_MAX; count != before; ++sweep) {
        before = count;
        for (uint turn = 0; turn < size && count < most_flips; ++turn) {
            const uint neuron = shuffled(random_key(1, PURPOSE_RECALL, sweep), turn, size, side);
            const int agreement = state[neuron] * field_at(weights, state, neuron, size);
            if (agreement < 0) {
                state[neuron] = -state[neuron];
                energy += 2 * agreement;
                flips[++count] = (int2)(neuron, energy);
            }
        }
    }
    flips[0] = (int2)(count, first);
}
