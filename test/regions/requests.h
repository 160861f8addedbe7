// Seeded calls of the functions on regions. None holds a fault in its data.
#ifndef XA_TEST_REGIONS_REQUESTS_H
#define XA_TEST_REGIONS_REQUESTS_H

#include "support/random_requests.h"

// Fills in a request whose function is set.
void draw_on_regions(fixture* f, request* r, xa_image size);

#endif
