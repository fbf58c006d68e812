// The records that the host writes and the kernels read. Compiled as both C++ and OpenCL C.
#ifndef EPOCHSCOPE_RECORDS_H
#define EPOCHSCOPE_RECORDS_H

#ifdef __cplusplus
#include "shared/augmentation.h"

namespace epochscope::records {
using namespace counter;
#endif

enum {
    PANEL = 16,            // columns in a panel of a matrix
    QUAD_ROWS = 4 * PANEL, // rows of a convolution's product that hold four pixels of 16 samples
    WARP = 32,             // work-items that a GPU runs in step
    STRIP_ROWS = 512,      // rows of the CPU tile that share one packed copy of the other operand
    SUM_CHUNK = 256,       // floats that one work-item adds up in OP_SUM and OP_SQUARES
    SCORE_CHUNK = 64,      // rows whose scores one work-item adds up
    QUADS_IN_FLIGHT = 6,   // groups of four cells that a work-item of the portable tile loads at once
    KEPT_TURNS = 8,        // of four rows of weights, that a work-item can keep in registers
    HOPPER_SLOTS = 8,      // steps of the large tile that Hopper's local memory holds
    HOPPER_SCRATCH = (HOPPER_SLOTS + 3) * 4096, // floats: those, and three turns laid out
    SCRATCH_SKEW = 4,         // extra floats in a line of local memory, against bank conflicts
    NO_PIXEL = 1 << 30,       // fills up a pool's table
    GAVE_UP_WAITING = 1 << 30 // in the counter at Burst::arrivals
};

#define BYTE_AS_TARGET 0x1.010102p-8f // 1 / 255

enum OpKind {
    OP_GATHER_INPUTS,  // out = the pass's samples
    OP_GATHER_TARGETS, // out = their targets
    OP_FORWARD,        // out = activation(a · b), slopes = its derivative
    OP_LOSS,        // scores outputs a against the targets; out = softmax's deltas, or answers in inference
    OP_BACKWARD,    // out = (a · bᵀ) × the slopes that out held
    OP_LEARN,       // the weights in out take the optimiser's step along aᵀ · b
    OP_GRADIENT,    // the same product, added to the stored gradient of out
    OP_SQUARES,     // out = sums of the squares of chunks of a
    OP_SUM,         // out = sums of chunks of a
    OP_UPDATE,      // the weights in out take a step along their stored gradient; a = its norm²
    OP_POOL,        // out = the largest or the mean of each window of a; b = where the largest was
    OP_UNPOOL,      // the way back, from deltas a
    OP_DROPOUT,     // silences values of a, and their slopes, in place
    OP_NORMALIZE,   // out = activation(a, normalised with the sums in targets and the weights b)
    OP_UNNORMALIZE, // the way back, from the deltas in slopes
    OP_RADIAL,      // out = bumps around the centres in b, at the points a
    OP_UNRADIAL,    // the way back, from deltas a, to the points in targets
    OP_RADIAL_GRADIENT, // out = the gradient of b, from the deltas in slopes
    OP_MOMENTS,         // out = for each slice of pixels, the sums that a norm needs of a
    OP_DELTA_MOMENTS,   // the same for the way back, of the deltas in slopes
    OP_ADD_SLICES       // ends as OP_GRADIENT or OP_LEARN does, with the sum of the slices of a
};

enum OpFlag {
    FLAG_WAIT = 1,             // later ops read what this one and those before it wrote
    FLAG_INFERENCE = 2,        // nothing is kept for the way back
    FLAG_AHEAD = 4,            // gathers for the next pass
    FLAG_LABELS = 8,           // a target is a class number
    FLAG_CLIP = 16,            // the gradient's norm is limited
    FLAG_STEP_END = 32,        // runs only in the last pass of a step
    FLAG_DECAYS = 64,          // L1 or L2 is on
    FLAG_MOMENTUM = 128,       // the optimiser keeps a first moment
    FLAG_ENDS_IN_LOSS = 256,   // an output layer that turns its slopes into deltas at once
    FLAG_WINDOWS = 1 << 9,     // a convolution's product: see operands.cl
    FLAG_POOLED = 1 << 10,     // the tensor is a convolution's with a 2 × 2 maximum folded in
    FLAG_NO_SLOPES = 1 << 11,  // they would all be 1, and are not kept
    FLAG_ADDS = 1 << 12,       // the addend joins the sums
    FLAG_AVERAGES = 1 << 13,   // a pool takes the mean
    FLAG_LEARNS = 1 << 14,     // OP_ADD_SLICES takes the optimiser's step
    FLAG_BY_PIXEL = 1 << 15,   // a gather pads or augments an image
    FLAG_THIN = 1 << 16,       // a product for one sample: see thin.cl
    FLAG_KEPT = 1 << 17,       // its weights, or the samples that come next, stay in registers
    FLAG_WEIGHS = 1 << 18,     // classes count by the weights at Op::addend
    FLAG_REPLICATES = 1 << 19, // the targets are the inputs
    FLAG_SHALLOW = 1 << 20,    // a product that needs no tile: see tile/shallow.cl
};

// A layer's weights are followed, Op::state_stride apart, by these arrays of the same shape.
enum StateArray { STATE_WEIGHTS, STATE_FIRST_MOMENT, STATE_SECOND_MOMENT, STATE_GRADIENT };

// Panels of 16 columns, each row-major, so that a 16×16 block is contiguous. Offsets count floats.
struct Matrix {
    unsigned start;
    unsigned panel_stride;
    unsigned flip; // added to start in odd passes, so that one pass can gather for the next
};

// A sample's image is one row of a matrix, pixel after pixel. This describes the image whose pixels an
// op goes through.
struct Geometry {
    unsigned samples, pixels, width, channels;
    unsigned pitch;          // columns from one pixel to the next
    unsigned table, entries; // the offset of what each pixel's window holds, and how much that is
    unsigned run;            // neighbouring channels that one entry stands for
    unsigned zeros;          // the entry for padding
    unsigned quad_stride, position_stride; // columns between deltas: of four pixels, and within the four
    unsigned slice_rows, weight_rows;      // of each partial sum of a gradient: set aside, and used
};

// One operation on a rows × columns result, cut into tiles that work-groups take as tasks.
struct Op {
    unsigned kind;
    unsigned flags;
    unsigned function; // the activation or optimiser, or the number of a dropout
    unsigned loss;
    unsigned rows, columns, depth;
    unsigned tile_rows, tile_columns, tiles_across, tasks;
    unsigned first_group;               // takes task 0, so that independent ops spread over a launch
    unsigned needed_tasks;              // in a queue, those of the pass that must be done before it
    unsigned first_warp;                // the same inside a work-group
    unsigned lane_shift;                // log2 of the work-items that share a row, outside products
    unsigned block_rows, block_columns; // what a tile body keeps in registers or local memory
    unsigned split_shift;               // log2 of the partial sums that a product's depth is cut into
    unsigned depth_chunk;               // depth staged in local memory at once
    unsigned state_stride;
    unsigned decayed_rows; // the weights before the biases
    unsigned scale;        // the bits of a float: a pool's 1 / taps, or dropout's 1 / the share kept
    struct Matrix a, b, out, slopes, targets, addend;
    struct Geometry image;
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
    unsigned picks;        // offset of each pass's sample numbers
    unsigned scores;       // offset of each picked sample's loss and measure
    unsigned totals;       // offset of their sums
    unsigned arrivals;     // offset of the counter at which a resident grid waits, or of a queue's two
    unsigned queued_tasks; // of each pass, if a CPU's cores take them from a queue; else 0
    unsigned shuffles, seed, set_rows, shuffle_side;
    unsigned has_bytes, has_targets;
    float output_share; // 1 / outputs, from the host: a compiler and a GPU may divide differently
    float byte_scale, byte_offset;
    float rate; // multiplies each pass's
    float momentum, second_decay, epsilon, l1, l2, clip;
    unsigned ring_passes; // if not 0, the samples stream through a ring of this many passes
    Augmentation augmentation;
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

// Which of the set's samples is in this row of a pass. A short pass is filled up with its first.
static inline unsigned place_in_set(const struct Burst* burst, const struct Pass* pass, unsigned row) {
    const unsigned position = pass->position + (row < pass->rows ? row : 0);
    return burst->shuffles ? shuffled(random_key(burst->seed, PURPOSE_SHUFFLE, pass->epoch), position,
                                      burst->set_rows, burst->shuffle_side)
                           : position;
}

// Kinds of op by the code that runs them. A kernel that is told which it needs is compiled without the
// others.
enum Family {
    FAMILY_TILES = 1,
    FAMILY_LIGHT = 2, // they need few registers
    FAMILY_ENDS = 4,  // what comes before and after a pass's layers
    FAMILY_ANY = 7
};

static inline enum Family family_of(const struct Op* op) {
    if (op->kind >= OP_POOL || op->flags & FLAG_THIN) {
        return FAMILY_LIGHT;
    }
    return op->kind >= OP_FORWARD && op->kind <= OP_GRADIENT && op->kind != OP_LOSS ? FAMILY_TILES
                                                                                    : FAMILY_ENDS;
}

// The rows of an op's result that so many samples take.
static inline unsigned rows_of_samples(const struct Op* op, unsigned samples) {
    return op->flags & FLAG_WINDOWS ? round_up(samples, PANEL) * round_up(op->image.pixels, 4) : samples;
}

#ifdef __cplusplus
} // namespace epochscope::records
#endif
#endif
