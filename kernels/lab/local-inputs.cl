// A work-group's neurons all read the same sample, so they fetch a
// window of it together, into local memory. Weights are coalesced.
kernel void forward(global const float* inputs, global const float* weights,
                    global const float* biases, global float* outputs) {
    local float window[GROUP];
    const int me = get_local_id(0);
    // Spare work-items must reach the barriers too.
    const int neuron = min((int)get_global_id(0), NEURONS - 1);
    const int sample = get_global_id(1);
    float sum = biases[neuron];
    for (int start = 0; start < INPUTS; start += GROUP) {
        window[me] = inputs[sample * INPUTS + min(start + me, INPUTS - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < min(GROUP, INPUTS - start); ++i) {
            sum += window[i] * weights[(start + i) * NEURONS + neuron];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_global_id(0) < NEURONS) {
        outputs[sample * NEURONS + neuron] = max(sum, 0.0f);
    }
}
