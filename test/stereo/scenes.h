// Stereo pairs whose disparities are known, and a call that matches them on the back end under
// test.
#ifndef XA_TEST_STEREO_SCENES_H
#define XA_TEST_STEREO_SCENES_H

#include "support/harness.h"

#include <opencv2/xaccel/xa_stereo.h>

typedef struct stereo_pair {
    xa_image left, right;
    xa_image mask, right_mask; // optional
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

// Fails unless every pixel of a box of an XA_F32 map lies within `tolerance` of `disparity`.
void assert_near(xa_image map, stereo_box box, double disparity, double tolerance);

// A wall's disparity is exact, except near the ends of the columns that both cameras see. There one
// image ends, so the gradient descriptors of 2 columns differ between the views. A fraction of a
// pixel is fitted to descriptors up to 2 columns further, and the median reaches another 6.
enum { WALL_MARGIN = 2 + 2 + 6 };

// The part of a wall that must be exact.
stereo_box inside_margins(int32_t width, int32_t height, int32_t disparity);

// Fails unless a wall's map is exact inside the margins, and within half a pixel in them and in the
// strip that only the left camera sees.
void assert_finds_wall(fixture* f, int32_t width, int32_t height, int32_t disparity,
                       xa_stereo_options options);

#endif
