// A call of xa_superpixels whose result is checked to be a partition.
#ifndef XA_TEST_SEGMENTATION_H
#define XA_TEST_SEGMENTATION_H

#include "support/scenes.h"

#include <opencv2/xaccel/xa_superpixels.h>

// On the host.
typedef struct segmentation {
    xa_image labels, origins;
    int32_t count;
} segmentation;

typedef struct superpixel_inputs {
    xa_image image, mask, previous;
} superpixel_inputs;

#define LABEL_AT(image, x, y) AT(int32_t, image, x, y)

// Fails unless the labels are 0 … count − 1, each one 4-connected piece, and −1 exactly outside the
// mask.
void assert_partition(fixture* f, const segmentation* result, const xa_image* mask);

// Runs the back end under test on host inputs, and checks the partition.
segmentation segment(fixture* f, superpixel_inputs inputs, xa_superpixels_options options);

// A column of the regions' areas.
xa_image areas_of(fixture* f, const segmentation* result);

xa_superpixels_options with_size(int32_t size);
xa_superpixels_options with_count(int32_t count);

#endif
