// The same, but each input's weights lie together. Neighbouring
// work-items now read neighbouring floats, which a GPU fetches as one.
kernel void forward(global const float* inputs, global const float* weights,
                    global const float* biases, global float* outputs) {
    const int neuron = get_global_id(0);
    const int sample = get_global_id(1);
    if (neuron < NEURONS) {
        float sum = biases[neuron];
        for (int i = 0; i < INPUTS; ++i) {
            sum += inputs[sample * INPUTS + i] * weights[i * NEURONS + neuron];
        }
        outputs[sample * NEURONS + neuron] = max(sum, 0.0f);
    }
}
