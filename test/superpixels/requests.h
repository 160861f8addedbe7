// Seeded calls of xa_superpixels: see support/random_requests.h.
#ifndef XA_TEST_SUPERPIXELS_REQUESTS_H
#define XA_TEST_SUPERPIXELS_REQUESTS_H

#include "support/random_requests.h"

// sRGB or grey of any type. A few floats are out of range.
xa_image random_picture(fixture* f, int32_t width, int32_t height);

void draw_superpixels(fixture* f, request* r, xa_image size);

#endif
