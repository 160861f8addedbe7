// Stereo pairs whose disparities are known, and a call that matches them on the back end under
// test.
#ifndef XA_TEST_STEREO_SCENES_H
#define XA_TEST_STEREO_SCENES_H

#include "harness.h"

#include <opencv2/xaccel/xa_stereo.h>

typedef struct stereo_pair {
    xa_image left, right;
} stereo_pair;

typedef struct stereo_box {
    int32_t x, y, width, height;
} stereo_box;

// A textured wall at one disparity, in 8 bits.
stereo_pair wall_pair(fixture* f, int32_t width, int32_t height, int32_t channels,
                      int32_t disparity);

// Puts a darker, textured box in front, or one of flat colour. It is clipped to the images.
void add_box(fixture* f, stereo_pair pair, stereo_box box, int32_t disparity, bool flat);

// The pair in 16 bits, shifted up by `shift`.
stereo_pair widen_pair(fixture* f, stereo_pair pair, int shift);

xa_stereo_options stereo_range(int32_t min_disparity, int32_t disparities);

// Both outputs on the host, with disparities of the given type.
xa_stereo_outputs match_pair(fixture* f, stereo_pair pair, const xa_stereo_options* options,
                             xa_type type);

// The same from a context that takes host images.
xa_stereo_outputs match_on(fixture* f, xa_context* context, stereo_pair pair,
                           const xa_stereo_options* options, xa_type type);

// The share of a box of an XA_F32 map that lies within `tolerance` of `disparity`.
double share_near(xa_image map, stereo_box box, double disparity, double tolerance);

// Fails unless a wall's map is within half a pixel of its disparity, the unseen strip and the last
// row and column included. A few pixels may miss, as descriptors differ at the images' edges.
void assert_finds_wall(fixture* f, int32_t width, int32_t height, int32_t disparity,
                       xa_stereo_options options);

#endif
