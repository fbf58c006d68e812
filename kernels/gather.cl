// Copies a pass's samples from the data set into a matrix.

#if HAS_PTX
#define PREFETCH(address) __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(address))
#elif GROUP == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address)) // PoCL's own does nothing
#else
#define PREFETCH(address) prefetch(address, 1)
#endif

// As a replicator's targets, bytes go from 0 to 1.
INLINE Vec standardized(const Context* c, bool bytes, bool inputs, Vec values) {
    return bytes ? fma(values, (Vec)(inputs ? c->burst.byte_scale : BYTE_AS_TARGET),
                       (Vec)(inputs ? c->burst.byte_offset : 0.0f))
                 : values;
}

// Reads up to `count` values of a sample; the others are arbitrary. The set is unpadded, so its end is read
// one by one. A GPU always reads so, and without a branch all its loads are under way together.
INLINE Vec read_sample(global const void* set, bool bytes, size_t at, uint count) {
    global const uchar* as_bytes = (global const uchar*)set + at;
    global const float* as_floats = (global const float*)set + at;
#if GROUP > 1
    const uint4 i = min((uint4)(0, 1, 2, 3), (uint4)(count - 1));
    if (bytes) {
        return (Vec)(as_bytes[0], as_bytes[i.y], as_bytes[i.z], as_bytes[i.w]);
    }
    return (Vec)(as_floats[0], as_floats[i.y], as_floats[i.z], as_floats[i.w]);
#else
    if (count >= VEC) {
        return bytes ? convert_vec(vload_vec(0, as_bytes)) : vload_vec(0, as_floats);
    }
    Vec values = 0.0f;
    for (uint i = 0; i < count; ++i) {
        const float value = bytes ? (float)as_bytes[i] : as_floats[i];
        values = COLUMN_NUMBERS == (int)i ? (Vec)(value) : values;
    }
    return values;
#endif
}

// Reads a row of an image whose pixels are padded, or are not where they were.
INLINE void gather_by_pixel(const Context* c, const Op* op, Tile tile, uint pass_number, uint row,
                            size_t sample) {
    const struct Geometry image = op->image;
    const Pass pass = c->passes[pass_number];
    const struct Distortion distortion =
        distortion_of(c->burst.augmentation, c->burst.seed, pass.epoch, pass.position + row, image.width,
                      image.pixels / image.width);
    const bool bytes = c->burst.has_bytes;
    FOR_MY_COLUMNS (column, op, tile) {
        uint channel = column % image.pitch, x = column / image.pitch % image.width,
             y = column / image.pitch / image.width;
        float values[VEC];
        int exists[VEC];
        int pixel = 0;
        UNROLL for (uint i = 0; i < VEC; ++i) {
            if (i == 0 || channel == 0) {
                pixel = distorted_pixel(distortion, x, y);
            }
            exists[i] = pixel != ERASED && channel < image.channels;
            const size_t at = sample + (exists[i] ? pixel * image.channels + channel : 0);
            values[i] =
                bytes ? (float)((global const uchar*)c->inputs)[at] : ((global const float*)c->inputs)[at];
            channel = channel + 1 == image.pitch ? 0 : channel + 1;
            x += channel == 0;
            y += x == image.width;
            x = x == image.width ? 0 : x;
        }
        const Vec shown =
            vload_vec(0, exists) != 0 ? standardized(c, bytes, true, vload_vec(0, values)) : (Vec)(0.0f);
        store(cell(c, in_pass(op->out, pass_number), row, column),
              with_bias_column(shown, column, op->columns));
    }
}

typedef struct {
    global const void* set;
    bool bytes, are_inputs;
} Source;

INLINE Source source_of(const Context* c, const Op* op) {
    const bool inputs = op->kind == OP_GATHER_INPUTS, from_inputs = inputs || op->flags & FLAG_REPLICATES;
    const Source source = {from_inputs ? c->inputs : (global const void*)c->targets,
                           from_inputs && c->burst.has_bytes, inputs};
    return source;
}

INLINE global const uint* picks_of(const Context* c, uint pass) {
    return (global const uint*)c->buffer + c->burst.picks + pass * c->burst.pass_rows;
}

INLINE void store_sample(const Context* c, const Op* op, uint pass, uint row, uint column, Vec values) {
    const Source source = source_of(c, op);
    store(cell(c, in_pass(op->out, pass), row, column),
          with_bias_column(standardized(c, source.bytes, source.are_inputs, values), column, op->columns));
}

INLINE void gather(const Context* c, const Op* op, Tile tile) {
    const uint pass = c->pass_number + (op->flags & FLAG_AHEAD ? 1 : 0);
    const Source source = source_of(c, op);
    if (pass == c->burst.passes || !(source.are_inputs || c->burst.has_targets)) {
        return;
    }
    global const uint* picks = picks_of(c, pass);
    // Whoever has nothing else to do while memory answers asks early: a core for a row that it will
    // soon reach, and a GPU's lone work-group for a later pass.
    const uint lead = GROUP == 1 ? 2 : 2 * c->burst.pass_rows;
    const uint picks_left = (c->burst.passes - pass) * c->burst.pass_rows;
    FOR_MY_ROWS (row, op, tile) {
        if (HAS_IMAGES && op->flags & FLAG_BY_PIXEL) {
            gather_by_pixel(c, op, tile, pass, row,
                            (size_t)picks[row] * op->image.pixels * op->image.channels);
            continue;
        }
        const size_t sample = (size_t)picks[row] * op->columns;
        const bool looks_ahead = (GROUP == 1 || op->tasks == 1) && row + lead < picks_left;
        const size_t later = looks_ahead ? (size_t)picks[row + lead] * op->columns : 0;
        FOR_MY_COLUMNS (column, op, tile) {
            if (looks_ahead) {
                PREFETCH((global const uchar*)source.set +
                         (later + column) * (source.bytes ? 1 : sizeof(float)));
            }
            store_sample(c, op, pass, row, column,
                         read_sample(source.set, source.bytes, sample + column, op->columns - column));
        }
    }
}
