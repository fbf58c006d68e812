// Copies a pass's samples from the data set into a matrix.

#if HAS_PTX
#define PREFETCH(address) __asm__ volatile("prefetch.global.L1 [%0];" ::"l"(address))
#elif GROUP == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address)) // PoCL's own does nothing
#else
#define PREFETCH(address) prefetch(address, 1)
#endif

// Reads up to `count` values of a sample. The set is unpadded, so its end is read one by one.
INLINE Vec read_sample(const Context* c, global const void* set, bool bytes, size_t at, uint count) {
    global const uchar* as_bytes = (global const uchar*)set + at;
    global const float* as_floats = (global const float*)set + at;
    Vec values;
    if (count >= VEC) {
        values = bytes ? convert_vec(vload_vec(0, as_bytes)) : vload_vec(0, as_floats);
    } else {
        values = 0.0f;
        for (uint i = 0; i < count; ++i) {
            const float value = bytes ? (float)as_bytes[i] : as_floats[i];
            values = COLUMN_NUMBERS == (int)i ? (Vec)(value) : values;
        }
    }
    return bytes ? fma(values, (Vec)(c->burst.byte_scale), (Vec)(c->burst.byte_offset)) : values;
}

INLINE void gather(const Context* c, const Op* op, Tile tile) {
    const uint pass = c->pass_number + (op->flags & FLAG_AHEAD ? 1 : 0);
    const bool inputs = op->kind == OP_GATHER_INPUTS;
    if (pass == c->burst.passes || !(inputs || c->burst.has_targets)) {
        return;
    }
    global const void* set = inputs ? c->inputs : (global const void*)c->targets;
    global const uint* picks = (global const uint*)c->memory + c->burst.picks + pass * c->burst.pass_rows;
    const Matrix out = in_pass(op->out, pass);
    const bool bytes = inputs && c->burst.has_bytes;
    // Whoever has nothing else to do while memory answers asks early: a core for a row that it will
    // soon reach, and a GPU's lone work-group for a later pass.
    const uint lead = GROUP == 1 ? 2 : 2 * c->burst.pass_rows;
    const uint picks_left = (c->burst.passes - pass) * c->burst.pass_rows;
    FOR_MY_ROWS (row, op, tile) {
        const size_t sample = (size_t)picks[row] * op->columns;
        const bool looks_ahead = (GROUP == 1 || op->tasks == 1) && row + lead < picks_left;
        const size_t later = looks_ahead ? (size_t)picks[row + lead] * op->columns : 0;
        FOR_MY_COLUMNS (column, op, tile) {
            if (looks_ahead) {
                PREFETCH((global const uchar*)set + (later + column) * (bytes ? 1 : sizeof(float)));
            }
            const Vec values = read_sample(c, set, bytes, sample + column, op->columns - column);
            store(cell(c, out, row, column), with_bias_column(values, column, op->columns));
        }
    }
}
