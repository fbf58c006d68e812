// A convolution's products on a CPU. Padding is skipped, not multiplied.

// A single vector of columns needs more rows to keep the multipliers busy.
#define TALL_ROWS(vecs) ((vecs) == 1 ? 2 * BLOCK_ROWS : BLOCK_ROWS)

// A few samples at one pixel, through `count` entries of its window. `run` and `vecs` are constants.
INLINE void add_window(Line* result, const Line* start, working const float* a, working const uint* entries,
                       uint zeros, const Line* b, uint count, uint run, uint vecs) {
    Line sums[2 * BLOCK_ROWS];
    copy_block(sums, start, TALL_ROWS(vecs), vecs);
    ROLLED do {
        const uint entry = *entries;
        if (entry != zeros) {
            working const float* from = a + entry;
            UNROLL for (uint next = 0; next < DEPTH_AT_ONCE; ++next) {
                UNROLL for (uint i = 0; i < 2 * BLOCK_ROWS; ++i) {
                    if (next < run && i < TALL_ROWS(vecs)) {
                        add_multiple(sums[i], from[i * PANEL + next], b[next], vecs);
                    }
                }
            }
        }
        entries += 4;
        b += run;
    }
    while (--count > 0)
        ;
    copy_block(result, sums, TALL_ROWS(vecs), vecs);
}

INLINE void add_quad(const Context* c, const Op* op, Line* sums, Spot spot, uint samples, const Line* packed,
                     uint k, uint depth, uint run, uint vecs) {
    ROLLED for (uint position = 0; position < 4; ++position) {
        working const uint* entries = entries_of(c, op, spot.quad, position) + k / run * 4;
        ROLLED for (uint i = 0; i < samples; i += TALL_ROWS(vecs)) {
            Line* block = sums + position * PANEL + i;
            add_window(block, k ? block : 0, cell(c, op->a, spot.sample + i, 0), entries, op->image.zeros,
                       packed, divide_up(depth, run), run, vecs);
        }
    }
}

// Forward, or back to the inputs.
INLINE void convolve_strip(const Context* c, const Op* op, uint first_row, uint row_end, uint column,
                           uint vecs) {
    Line packed[DEPTH_CHUNK], unfinished[STRIP_ROWS];
    for (uint k = 0; k < op->depth; k += DEPTH_CHUNK) {
        const uint depth = min(op->depth - k, (uint)DEPTH_CHUNK);
        pack_b(c, op, origin_of(op, 0), packed, column, vecs, k, depth);
        for (uint row = first_row; row < row_end; row += QUAD_ROWS) {
            Line* sums = unfinished + (op->depth <= DEPTH_CHUNK ? 0 : row - first_row);
            Spot spot = spot_of(op, row);
            const uint samples = min(
                (op->flags & FLAG_INFERENCE ? c->pass.rows : op->image.samples) - spot.sample, (uint)PANEL);
            if (op->image.run == 1) {
                WITH_CONSTANT_VECS(vecs, add_quad(c, op, sums, spot, samples, packed, k, depth, 1, known));
            } else {
                WITH_CONSTANT_VECS(vecs, add_quad(c, op, sums, spot, samples, packed, k, depth, 4, known));
            }
            ROLLED for (uint j = k + depth == op->depth ? 0 : vecs; j < vecs; ++j) {
                ROLLED for (uint i = 0; i < samples; ++i) {
                    const Vec four[] = {sums[i][j], sums[PANEL + i][j], sums[2 * PANEL + i][j],
                                        sums[3 * PANEL + i][j]};
                    const Spot mine = {spot.sample + i, spot.quad, 0};
                    finish_spot(c, op, mine, column + j * VEC, four);
                }
            }
        }
    }
}

// Up to 16 samples at one pixel: a step of a gradient's depth.
typedef struct {
    working const uint* entries;
    working const float* first_sample;
    uint samples;
} PixelStep;

// The gradient of a few rows of weights, over some steps.
INLINE void add_pixels(const Op* op, Line* result, const Line* start, uint row, const PixelStep* steps,
                       uint count, const Line* b, uint vecs) {
    Line sums[2 * BLOCK_ROWS];
    copy_block(sums, start, TALL_ROWS(vecs), vecs);
    const uint within_run = op->image.run - 1, spacing = op->image.run == 1 ? 4 : 1;
    ROLLED for (uint step = 0; step < count; ++step, b += PANEL) {
        working const float* a[2 * BLOCK_ROWS];
        uint inside = 0;
        UNROLL for (uint i = 0; i < 2 * BLOCK_ROWS; ++i) {
            if (i < TALL_ROWS(vecs)) {
                const uint entry = steps[step].entries[(row + (i & ~within_run)) * spacing];
                inside |= entry ^ op->image.zeros;
                a[i] = steps[step].first_sample + entry + (i & within_run);
            }
        }
        ROLLED for (size_t n = 0, end = inside ? steps[step].samples : 0; n < end; n += 2) {
            UNROLL for (uint next = 0; next < 2; ++next) {
                UNROLL for (uint i = 0; i < 2 * BLOCK_ROWS; ++i) {
                    if (i < TALL_ROWS(vecs)) {
                        add_multiple(sums[i], a[i][(n + next) * PANEL], b[n + next], vecs);
                    }
                }
            }
        }
    }
    copy_block(result, sums, TALL_ROWS(vecs), vecs);
}

// Part of one slice of the weights' gradient.
INLINE void correlate_strip(const Context* c, const Op* op, uint first_row, uint row_end, uint column,
                            uint vecs) {
    const Origin origin = origin_of(op, first_row);
    const uint whole_depth = min(op->depth, rows_of_samples(op, op->image.samples) - origin.k);
    row_end = min(row_end, origin.row + op->image.weight_rows);
    Line packed[DEPTH_CHUNK], sums[STRIP_ROWS];
    for (uint k = 0; k < whole_depth; k += DEPTH_CHUNK) {
        const uint count = min(whole_depth - k, (uint)DEPTH_CHUNK) / PANEL;
        pack_b(c, op, origin, packed, column, vecs, k, count * PANEL);
        PixelStep steps[DEPTH_CHUNK / PANEL];
        for (uint step = 0; step < count; ++step) {
            const Spot spot = spot_of(op, origin.k + k + step * PANEL);
            steps[step].entries = entries_of(c, op, spot.quad, spot.position);
            steps[step].first_sample = cell(c, op->a, spot.sample, 0);
            steps[step].samples = min(op->image.samples - spot.sample, (uint)PANEL);
        }
        for (uint row = first_row; row < row_end; row += TALL_ROWS(vecs)) {
            Line* block = sums + (row - first_row);
            WITH_CONSTANT_VECS(
                vecs, add_pixels(op, block, k ? block : 0, row - origin.row, steps, count, packed, known));
        }
    }
    for (uint row = first_row; row < row_end; ++row) {
        for (uint j = 0; j < vecs; ++j) {
            finish_slice(c, op, row, column + j * VEC, sums[row - first_row][j]);
        }
    }
}
