// Random changes to a training image, in whole numbers, so that every device and the preview pick
// the same pixels. Compiled as both C++ and OpenCL C.
#ifndef EPOCHSCOPE_AUGMENTATION_H
#define EPOCHSCOPE_AUGMENTATION_H

#ifdef __cplusplus
#include "shared/random.h"

namespace epochscope::counter {
#endif

enum { WHOLE = 1 << 14, ERASED = -1 };

typedef struct {
    unsigned shift;    // pixels
    unsigned flips;    // 1 for left-right, 2 for up-down
    unsigned rotation; // radians × WHOLE
    unsigned erase;    // probability × WHOLE
} Augmentation;

// What is done to one image.
struct Distortion {
    int width, height;
    int shift_x, shift_y;
    int sign_x, sign_y;
    int cosine, sine; // × 1024
    int erased_x, erased_y, erased_width, erased_height;
};

static inline int random_between(unsigned key, unsigned index, int least, int most) {
    return least + (int)((random_bits(key, index) >> 17) * (unsigned)(most - least + 1) >> 15);
}

// `position` is the image's place in the epoch's order.
static inline struct Distortion distortion_of(Augmentation wanted, unsigned seed, unsigned epoch,
                                              unsigned position, int width, int height) {
    const unsigned key = random_bits(random_key(seed, PURPOSE_AUGMENT, epoch), position);
    const unsigned flips = random_bits(key, 0) & wanted.flips;
    const int angle = random_between(key, 1, -(int)wanted.rotation, (int)wanted.rotation);
    const int square = angle * angle / WHOLE;
    const int erases = random_between(key, 2, 0, WHOLE - 1) < (int)wanted.erase;
    struct Distortion made;
    made.width = width;
    made.height = height;
    made.shift_x = random_between(key, 3, -(int)wanted.shift, (int)wanted.shift);
    made.shift_y = random_between(key, 4, -(int)wanted.shift, (int)wanted.shift);
    made.sign_x = flips & 1 ? -1 : 1;
    made.sign_y = flips & 2 ? -1 : 1;
    made.cosine = (WHOLE - square / 2 + square * square / (24 * WHOLE)) / 16;
    made.sine = angle * (WHOLE - square / 6 + square * square / (120 * WHOLE)) / (16 * WHOLE);
    made.erased_width = erases * random_between(key, 5, (width + 5) / 6, (width + 1) / 2);
    made.erased_height = random_between(key, 6, (height + 5) / 6, (height + 1) / 2);
    made.erased_x = random_between(key, 7, 0, width - made.erased_width);
    made.erased_y = random_between(key, 8, 0, height - made.erased_height);
    return made;
}

static inline int within_side(int place, int side) {
    return place < 0 ? 0 : (place < side ? place : side - 1);
}

// The number of the original's pixel that shows at (x, y), or ERASED. Its edges repeat outwards.
static inline int distorted_pixel(struct Distortion d, int x, int y) {
    const int across = (2 * x + 1 - d.width) * d.sign_x, down = (2 * y + 1 - d.height) * d.sign_y;
    const int from_x = ((d.cosine * across + d.sine * down + 1024 * d.width) >> 11) + d.shift_x;
    const int from_y = ((d.cosine * down - d.sine * across + 1024 * d.height) >> 11) + d.shift_y;
    const int erased = (unsigned)(x - d.erased_x) < (unsigned)d.erased_width &&
                       (unsigned)(y - d.erased_y) < (unsigned)d.erased_height;
    return erased ? ERASED : within_side(from_y, d.height) * d.width + within_side(from_x, d.width);
}

#ifdef __cplusplus
} // namespace epochscope::counter
#endif
#endif
