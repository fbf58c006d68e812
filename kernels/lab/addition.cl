// Every work-item runs this once.
kernel void add(global const float* a, global const float* b,
                global float* sums) {
    // Which of them am I?
    const int i = get_global_id(0);
    sums[i] = a[i] + b[i];
}
