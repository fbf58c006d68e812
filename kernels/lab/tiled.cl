// A work-group of SIDE × SIDE makes a tile of outputs, from tiles of both
// inputs and weights in local memory. Each work-item keeps 4 × 4 sums in
// registers, so eight reads feed sixteen multiply-adds.
#define TILE (4 * SIDE)

float at(global const float* matrix, int row, int rows, int column,
         int columns) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

kernel void forward(global const float* inputs, global const float* weights,
                    global const float* biases, global float* outputs) {
    local float ins[TILE][SIDE + 1], ws[SIDE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int neuron = get_group_id(0) * TILE + x;
    const int sample = get_group_id(1) * TILE + y;
    float4 sums[4] = {0, 0, 0, 0};
    for (int start = 0; start < INPUTS; start += SIDE) {
        for (int k = 0; k < TILE; k += SIDE) {
            ins[y + k][x] = at(inputs, sample + k, SAMPLES, start + x, INPUTS);
            ws[y][x + k] = at(weights, start + y, INPUTS, neuron + k, NEURONS);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < SIDE; ++i) {
            local const float* w = &ws[i][x];
            const float4 four =
                (float4)(w[0], w[SIDE], w[2 * SIDE], w[3 * SIDE]);
            for (int r = 0; r < 4; ++r) {
                sums[r] += ins[y + r * SIDE][i] * four;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < 4; ++r) {
        const float row[4] = {sums[r].x, sums[r].y, sums[r].z, sums[r].w};
        for (int c = 0; c < 4; ++c) {
            const int s = sample + r * SIDE, n = neuron + c * SIDE;
            if (s < SAMPLES && n < NEURONS) {
                outputs[s * NEURONS + n] = max(row[c] + biases[n], 0.0f);
            }
        }
    }
}
