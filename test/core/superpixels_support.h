// Scenes and checks for the tests of superpixels.
#ifndef XA_TEST_SUPERPIXELS_SUPPORT_H
#define XA_TEST_SUPERPIXELS_SUPPORT_H

#include "harness.h"

#include <opencv2/xaccel/xa_superpixels.h>

// On the host.
typedef struct segmentation {
    xa_image labels, origins;
    int32_t count;
} segmentation;

typedef struct superpixel_inputs {
    xa_image image, mask, previous;
} superpixel_inputs;

#define LABEL_AT(image, x, y) XA_ROW(int32_t, image, y)[x]

// Patches of random colour with noise on them, as 8-bit BGR.
xa_image patchwork(fixture* f, int32_t width, int32_t height);

// An 8-bit image in another type with the same meaning, and with as many channels as asked.
xa_image recast(fixture* f, const xa_image* image, xa_type type, int32_t channels);

// Runs the back end under test on host inputs. Fails unless the labels are 0 … count − 1, each one
// 4-connected piece, and −1 exactly outside the mask.
segmentation segment(fixture* f, superpixel_inputs inputs, xa_superpixels_options options);

// A column of the regions' areas.
xa_image areas_of(fixture* f, const segmentation* result);

xa_superpixels_options with_size(int32_t size);
xa_superpixels_options with_count(int32_t count);

#endif
