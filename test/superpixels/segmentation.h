// A call of xa_superpixels whose result is checked to be a partition.
#ifndef XA_TEST_SEGMENTATION_H
#define XA_TEST_SEGMENTATION_H

#include "support/scenes.h"

#include <opencv2/xaccel/xa_superpixels.h>

// On the host.
typedef struct segmentation {
    xa_image labels, origins, ids;
    int32_t count;
} segmentation;

typedef struct superpixel_inputs {
    xa_image image, mask, previous, previous_ids;
} superpixel_inputs;

#define LABEL_AT(image, x, y) AT(int32_t, image, x, y)

// Fails unless the labels are 0 … count − 1, each one 4-connected piece, and −1 exactly outside the
// mask.
void assert_partition(fixture* f, const segmentation* result, const xa_image* mask);

// Runs the back end under test on host inputs, and checks the partition.
segmentation segment(fixture* f, superpixel_inputs inputs, xa_superpixels_options options);

// A column of the regions' areas.
xa_image areas_of(fixture* f, const segmentation* result);

// An 8-bit image's channels, repeated up to so many bands, times `gain` and plus `offset`.
xa_image as_bands(fixture* f, const xa_image* image, xa_type type, int32_t bands, double gain,
                  double offset);

// Whether every region lies within one value of an 8-bit image of one channel.
bool keeps_to(fixture* f, const segmentation* result, const xa_image* shades);

xa_superpixels_options with_size(int32_t size);
xa_superpixels_options with_count(int32_t count);

#endif
