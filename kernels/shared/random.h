// Random numbers as functions of a counter, so that host and device agree and nothing has state.
// Compiled as both C++ and OpenCL C.
#ifndef EPOCHSCOPE_RANDOM_H
#define EPOCHSCOPE_RANDOM_H

#ifdef __cplusplus
namespace epochscope::counter {
#endif

enum Purpose {
    PURPOSE_WEIGHTS,
    PURPOSE_SHUFFLE,
    PURPOSE_SPLIT,
    PURPOSE_GENERATOR,
    PURPOSE_AUGMENT,
    PURPOSE_DROPOUT,
    PURPOSE_CENTRES,
    PURPOSE_RECALL
};

static inline unsigned scramble(unsigned bits) {
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
}

static inline unsigned random_bits(unsigned key, unsigned index) {
    return scramble(key ^ scramble(index + 0x9e3779b9U));
}

static inline unsigned random_key(unsigned seed, enum Purpose purpose, unsigned step) {
    return random_bits(random_bits(scramble(seed), purpose), step);
}

// In [0, 1).
static inline float random_unit(unsigned key, unsigned index) {
    return (float)(random_bits(key, index) >> 8) * (1.0F / 16777216.0F);
}

// Dropout silences a sample's value i if the top 24 of random_bits(key, i) are below its share of 2²⁴.
static inline unsigned dropout_key(unsigned seed, unsigned epoch, unsigned position, unsigned node) {
    return random_bits(random_bits(random_key(seed, PURPOSE_DROPOUT, epoch), node), position);
}

// The side of the square on which `shuffled` permutes `count` numbers.
static inline unsigned shuffle_side(unsigned count) {
    unsigned side = 4;
    while (side * side < count) {
        ++side;
    }
    return side;
}

// Where `position` goes in a random permutation of 0 … count - 1, for count up to 2³¹: a Feistel
// network on the cells of a square, repeated until it lands below count.
static inline unsigned shuffled(unsigned key, unsigned position, unsigned count, unsigned side) {
    unsigned left = position / side;
    unsigned right = position % side;
    do {
        for (unsigned turn = 0; turn < 6; ++turn) {
            const unsigned noise = scramble(key + (turn << 16) + right) >> 16;
            const unsigned moved = left + (noise * side >> 16);
            left = right;
            right = moved < side ? moved : moved - side;
        }
    } while (left * side + right >= count);
    return left * side + right;
}

#ifdef __cplusplus
} // namespace epochscope::counter
#endif
#endif
