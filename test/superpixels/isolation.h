// Runs one kind of step of a segmentation on given regions, without the others, which could hide a
// fault.
#ifndef XA_TEST_SUPERPIXELS_ISOLATION_H
#define XA_TEST_SUPERPIXELS_ISOLATION_H

#include "superpixels/segmentation.h"

// TWO_SWEEPS are the first two. The default method's splits stop at the count.
typedef enum lone_step { NO_STEP, TWO_SWEEPS, CUTS, SPLITS, MERGES } lone_step;

// The options choose the method. For BASS the size decides how many rounds there are, and must give
// no fewer hexagons than there are regions; without regions it starts from its honeycomb. A count
// must be no more than twice the regions.
segmentation run_alone(fixture* f, lone_step step, xa_image image, xa_image regions,
                       xa_superpixels_options options);

#endif
