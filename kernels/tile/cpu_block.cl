// What a CPU keeps close during a product: a block of sums in registers, and a packed chunk of b in
// its first-level cache.

// As many as leave registers for the operands: AVX2 has 16, AVX-512 and NEON have 32.
#define BLOCK_VECS (VEC == 8 ? 3 : 4)
#define BLOCK_ROWS 4
#define DEPTH_AT_ONCE 4
#define DEPTH_CHUNK (VEC == 16 ? 128 : 192)

typedef Vec Line[BLOCK_VECS];

// Makes the call with `known` as a constant equal to `vecs`.
#define CALL_WITH_KNOWN(count, call)                                                                         \
    {                                                                                                        \
        const uint known = (count);                                                                          \
        call;                                                                                                \
    }
#define WITH_CONSTANT_VECS(vecs, call)                                                                       \
    if ((vecs) == BLOCK_VECS)                                                                                \
        CALL_WITH_KNOWN(BLOCK_VECS, call)                                                                    \
    else if ((vecs) == 1)                                                                                    \
        CALL_WITH_KNOWN(1, call)                                                                             \
    else if ((vecs) == 2 || BLOCK_VECS == 3)                                                                 \
        CALL_WITH_KNOWN(2, call)                                                                             \
    else                                                                                                     \
        CALL_WITH_KNOWN(3, call)

// From nowhere come zeros.
INLINE void copy_block(Line* to, const Line* from, uint rows, uint vecs) {
    UNROLL for (uint i = 0; i < 2 * BLOCK_ROWS * BLOCK_VECS; ++i) {
        const uint row = i / BLOCK_VECS, j = i % BLOCK_VECS;
        if (row < rows && j < vecs) {
            to[row][j] = from ? from[row][j] : (Vec)(0.0f);
        }
    }
}

INLINE void add_multiple(Line sums, float a, const Line b, uint vecs) {
    UNROLL for (uint j = 0; j < BLOCK_VECS; ++j) {
        if (j < vecs) {
            sums[j] = fma((Vec)(a), b[j], sums[j]);
        }
    }
}

INLINE void transpose(Vec square[VEC]) {
    UNROLL for (uint width = 1; width < VEC; width *= 2) {
        Vec dealt[VEC];
        UNROLL for (uint i = 0; i < VEC / 2; ++i) {
            dealt[i] = (Vec)(square[2 * i].even, square[2 * i + 1].even);
            dealt[i + VEC / 2] = (Vec)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        UNROLL for (uint i = 0; i < VEC; ++i) {
            square[i] = dealt[i];
        }
    }
}

// Copies a chunk of b so that the vectors of one depth lie side by side.
INLINE void pack_b(const Context* c, const Op* op, Origin origin, Line* packed, uint column, uint vecs,
                   uint first, uint depth) {
    for (uint j = 0; j < vecs; ++j) {
        if (b_runs_along_depth(op)) {
            for (uint k = 0; k < depth; k += VEC) {
                working const float* from =
                    c->memory + offset_of(place_in_b(c, op, origin, column + j * VEC, first + k));
                Vec square[VEC];
                UNROLL for (uint i = 0; i < VEC; ++i) {
                    square[i] = load(from + i * PANEL);
                }
                transpose(square);
                UNROLL for (uint i = 0; i < VEC; ++i) {
                    packed[k + i][j] = square[i];
                }
            }
            continue;
        }
        const uint stretch = has_windows(op) ? PANEL : DEPTH_CHUNK;
        for (uint start = 0; start < depth; start += stretch) {
            working const float* from =
                c->memory + offset_of(place_in_b(c, op, origin, column + j * VEC, first + start));
            for (size_t k = 0; k < min(depth - start, stretch); k += DEPTH_AT_ONCE) {
                UNROLL for (uint next = 0; next < DEPTH_AT_ONCE; ++next) {
                    packed[start + k + next][j] = load(from + (k + next) * PANEL);
                }
            }
        }
    }
}
