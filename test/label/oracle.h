// Labels by flood fill and statistics by direct sums, which share no code with the library.
#ifndef XA_TEST_LABEL_ORACLE_H
#define XA_TEST_LABEL_ORACLE_H

#include "support/harness.h"
#include "support/request.h"

// The labels of one item of a packed host stack, in raster order.
typedef struct components {
    const int32_t* labels;
    int32_t count;
} components;

components flood_fill(fixture* f, const xa_image* image, int32_t item,
                      const xa_label_options* options);

// Fails unless every output of a host request that has been run is as defined.
void assert_labels_as_defined(fixture* f, const request* r);

#endif
