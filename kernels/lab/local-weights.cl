// A work-group takes one neuron through many samples, so it shares a
// window of that neuron's weights. Its inputs now lie far apart.
kernel void forward(global const float* inputs, global const float* weights,
                    global const float* biases, global float* outputs) {
    local float window[GROUP];
    const int me = get_local_id(0);
    const int sample = min((int)get_global_id(0), SAMPLES - 1);
    const int neuron = get_global_id(1);
    float sum = biases[neuron];
    for (int start = 0; start < INPUTS; start += GROUP) {
        window[me] = weights[neuron * INPUTS + min(start + me, INPUTS - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < min(GROUP, INPUTS - start); ++i) {
            sum += inputs[sample * INPUTS + start + i] * window[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_global_id(0) < SAMPLES) {
        outputs[sample * NEURONS + neuron] = max(sum, 0.0f);
    }
}
