// Seeded host images that the tests of several operations use.
#ifndef XA_TEST_SCENES_H
#define XA_TEST_SCENES_H

#include "support/harness.h"

// Squares of `side` pixels, each of a value from `low` to `high`. The type is XA_I32, or XA_U8, in
// which negative values become 0.
xa_image random_blocks(fixture* f, int32_t width, int32_t height, xa_type type, int32_t side,
                       int32_t low, int32_t high);

// Cells of a few values, which differ only in one byte of the pixel.
xa_image random_cells(fixture* f, int32_t width, int32_t height, xa_type type);

// A stack of a few values, or of many, in noise, boxes or balls that cross its slices.
xa_image random_solids(fixture* f, xa_image size, xa_type type);

typedef enum site_pattern {
    NOISE,
    LATTICE,
    CIRCLE,
    DISC,
    SLOPE,
    BLOCKS,
    HANDFUL,
    PATTERNS
} site_pattern;

// A mask of 0 and 1.
xa_image draw_sites(fixture* f, int32_t width, int32_t height, site_pattern kind);

// A mask of 0 and 1 in another type of integer, with any one bit set for a 1.
xa_image widen_mask(fixture* f, const xa_image* mask, xa_type type);

// Patches of random colour with noise on them, as 8-bit BGR.
xa_image patchwork(fixture* f, int32_t width, int32_t height);

// An 8-bit image in another type with the same meaning, and with as many channels as asked.
xa_image recast(fixture* f, const xa_image* image, xa_type type, int32_t channels);

#endif
