// A work-item for each neuron and sample. Each neuron's weights lie
// together, so neighbouring work-items read far apart.
kernel void forward(global const float* inputs, global const float* weights,
                    global const float* biases, global float* outputs) {
    const int neuron = get_global_id(0);
    const int sample = get_global_id(1);
    if (neuron < NEURONS) {
        float sum = biases[neuron];
        for (int i = 0; i < INPUTS; ++i) {
            sum += inputs[sample * INPUTS + i] * weights[neuron * INPUTS + i];
        }
        outputs[sample * NEURONS + neuron] = max(sum, 0.0f);
    }
}
