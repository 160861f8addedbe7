// Crofton's formula: a perimeter is π times a shape's mean width, and a surface 4 times its mean
// shadow, where both count each entry of a line into the shape. The lattice has lines along the 4
// or 13 directions d to a pixel's earlier neighbours. So
//     size = Σ weight(d) · entries(d),     weight(d) = (π or 4) · share(d) · pixel's size / |d|,
// where share(d) is the part of all directions that are nearer to ±d than to any other of them.
#ifndef XA_REGIONS_MATHS_CROFTON_H
#define XA_REGIONS_MATHS_CROFTON_H

#include "regions/job.h"

void xa_crofton_weights(const double spacing[3], bool of_volume,
                        double weights[XA_EARLIER_NEIGHBOURS]);

#endif
