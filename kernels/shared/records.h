// The records that the host writes and the kernels read. Compiled as both C++ and OpenCL C.
#ifndef EPOCHSCOPE_RECORDS_H
#define EPOCHSCOPE_RECORDS_H

#ifdef __cplusplus
namespace epochscope::records {
#endif

enum {
    PANEL = 16,               // columns in a panel of a matrix
    WARP = 32,                // work-items that a GPU runs in step
    STRIP_ROWS = 512,         // rows of the CPU tile that share one packed copy of the other operand
    SUM_CHUNK = 256,          // floats that one work-item adds up in OP_SUM and OP_SQUARES
    SCORE_CHUNK = 64,         // rows whose scores one work-item adds up
    QUADS_IN_FLIGHT = 6,      // groups of four cells that a work-item of the portable tile loads at once
    SCRATCH_SKEW = 4,         // extra floats in a line of local memory, against bank conflicts
    GAVE_UP_WAITING = 1 << 30 // in the counter at Burst::arrivals
};

enum OpKind {
    OP_GATHER_INPUTS,  // out = the pass's samples
    OP_GATHER_TARGETS, // out = their targets
    OP_FORWARD,        // out = activation(a · b), slopes = its derivative
    OP_LOSS,     // scores outputs a against the targets; out = softmax's deltas, or answers in inference
    OP_BACKWARD, // out = (a · bᵀ) × the slopes that out held
    OP_LEARN,    // the weights in out take the optimiser's step along aᵀ · b
    OP_GRADIENT, // the same product, added to the stored gradient of out
    OP_SQUARES,  // out = sums of the squares of chunks of a
    OP_SUM,      // out = sums of chunks of a
    OP_UPDATE    // the weights in out take a step along their stored gradient; a = its norm²
};

enum OpFlag {
    FLAG_WAIT = 1,           // later ops read what this one and those before it wrote
    FLAG_INFERENCE = 2,      // nothing is kept for the way back
    FLAG_AHEAD = 4,          // gathers for the next pass
    FLAG_LABELS = 8,         // a target is a class number
    FLAG_CLIP = 16,          // the gradient's norm is limited
    FLAG_STEP_END = 32,      // runs only in the last pass of a step
    FLAG_DECAYS = 64,        // L1 or L2 is on
    FLAG_ENDS_IN_LOSS = 256, // an output layer that turns its slopes into deltas at once
    FLAG_MOMENTUM = 128      // the optimiser keeps a first moment
};

// A layer's weights are followed, Op::state_stride apart, by these arrays of the same shape.
enum StateArray { STATE_WEIGHTS, STATE_FIRST_MOMENT, STATE_SECOND_MOMENT, STATE_GRADIENT };

// Panels of 16 columns, each row-major, so that a 16×16 block is contiguous. Offsets count floats.
struct Matrix {
    unsigned start;
    unsigned panel_stride;
    unsigned flip; // added to start in odd passes, so that one pass can gather for the next
};

// One operation on a rows × columns result, cut into tiles that work-groups take as tasks.
struct Op {
    unsigned kind;
    unsigned flags;
    unsigned function; // the activation or optimiser
    unsigned loss;
    unsigned rows, columns, depth;
    unsigned tile_rows, tile_columns, tiles_across, tasks;
    unsigned first_group;               // takes task 0, so that independent ops spread over a launch
    unsigned first_warp;                // the same inside a work-group
    unsigned lane_shift;                // log2 of the work-items that share a row, outside products
    unsigned block_rows, block_columns; // what a tile body keeps in registers or local memory
    unsigned split_shift;               // log2 of the partial sums that a product's depth is cut into
    unsigned depth_chunk;               // depth staged in local memory at once
    unsigned state_stride;
    struct Matrix a, b, out, slopes, targets;
};

// One trip of up to Burst::pass_rows samples through the network. A huge batch takes several.
struct Pass {
    unsigned rows;
    unsigned epoch;
    unsigned position; // of its first row in the epoch's order
    unsigned opens_step, closes_step;
    float share; // 1 / rows in the whole batch
    float rate;
    float first_correction, second_correction; // Adam's 1 / (1 - β₁ᵗ) and 1 / √(1 - β₂ᵗ)
};

// Heads the device memory, followed by its passes: what holds for one call from the host.
struct Burst {
    unsigned passes;
    unsigned pass_rows;
    unsigned picks;    // offset of each pass's sample numbers
    unsigned scores;   // offset of each picked sample's loss and measure
    unsigned totals;   // offset of their sums
    unsigned arrivals; // offset of the counter at which a resident grid waits
    unsigned shuffles, seed, set_rows, shuffle_side;
    unsigned has_bytes, has_targets;
    float output_share; // 1 / outputs, from the host: a compiler and a GPU may divide differently
    float byte_scale, byte_offset;
    float momentum, second_decay, epsilon, l1, l2, clip;
};

// From the matrix's start.
static inline unsigned cell_offset(struct Matrix matrix, unsigned row, unsigned column) {
    return column / PANEL * matrix.panel_stride + column % PANEL + row * PANEL;
}

static inline unsigned divide_up(unsigned count, unsigned unit) {
    return (count + unit - 1) / unit;
}

static inline unsigned round_up(unsigned count, unsigned unit) {
    return divide_up(count, unit) * unit;
}

#ifdef __cplusplus
} // namespace epochscope::records
#endif
#endif
