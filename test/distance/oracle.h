// The distance transform by its definition in doubles, which shares no code with the library.
#ifndef XA_TEST_DISTANCE_ORACLE_H
#define XA_TEST_DISTANCE_ORACLE_H

#include "support/harness.h"

#include <opencv2/xaccel/xa_distance.h>

typedef struct distance_maps {
    xa_image distance, nearest;
} distance_maps;

// Zeroed, on the host, and of the image's size.
distance_maps new_distance_maps(fixture* f, const xa_image* image, xa_type type);

// What xa_distance must give for a packed host stack, with distances of this type or else floats.
distance_maps typed_distance_by_definition(fixture* f, const xa_image* image,
                                           const xa_distance_options* options, xa_type type);
distance_maps distance_by_definition(fixture* f, const xa_image* image,
                                     const xa_distance_options* options);

#endif
