// A scene of objects with wavy outlines, close colours, shading and noise. It is made with integer
// arithmetic only. The checksums of superpixels depend on it.
#ifndef XA_TEST_SUPERPIXELS_MOSAIC_H
#define XA_TEST_SUPERPIXELS_MOSAIC_H

#include "support/harness.h"

typedef struct mosaic {
    xa_image image;   // 8-bit BGR
    xa_image objects; // XA_U8: which one each pixel shows
} mosaic;

// The seed decides the scene, and `pan`, at least 0, how far the camera has moved to the right.
mosaic make_mosaic(fixture* f, int32_t width, int32_t height, uint32_t seed, int32_t pan);

// A mask of an ellipse that a slit cuts in two.
xa_image slit_ellipse(fixture* f, int32_t width, int32_t height);

#endif
