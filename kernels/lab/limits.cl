// Kernels that each press on one limit of a device. WIDTH is its native vector
// width.
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
typedef PASTE(float, WIDTH) Vec;

// CHAINS sums that do not wait for each other keep the arithmetic units full.
kernel void multiply_add(global Vec* results, float factor, uint turns) {
    Vec sums[CHAINS];
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) {
        sums[i] = results[i] + get_global_id(0);
    }
#pragma unroll 8
    for (uint turn = 0; turn < turns; ++turn) {
#pragma unroll
        for (int i = 0; i < CHAINS; ++i) {
            sums[i] = fma(sums[i], (Vec)(factor), (Vec)(factor));
        }
    }
#pragma unroll
    for (int i = 1; i < CHAINS; ++i) {
        sums[0] += sums[i];
    }
    results[CHAINS + get_global_id(0)] = sums[0];
}

#ifdef MMA_SHAPE
kernel void multiply_on_tensor_cores(global float* results, float factor,
                                     uint turns) {
    float sums[CHAINS][4] = {{0}};
    const uint bits = as_uint(factor);
    for (uint turn = 0; turn < turns; ++turn) {
#pragma unroll
        for (int i = 0; i < CHAINS; ++i) {
            __asm__ volatile("mma.sync.aligned." MMA_SHAPE
                             " {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%4, %4}, "
                             "{%0, %1, %2, %3};"
                             : "+f"(sums[i][0]), "+f"(sums[i][1]),
                               "+f"(sums[i][2]), "+f"(sums[i][3])
                             : "r"(bits));
        }
    }
    float total = 0;
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) {
        total += sums[i][0];
    }
    results[get_global_id(0)] = total;
}
#endif

kernel void copy(global const Vec* from, global Vec* to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void nothing(global Vec* unused) {}
