// Seeded calls over every type, option and optional argument, with their views on the host.
#ifndef XA_TEST_RANDOM_REQUESTS_H
#define XA_TEST_RANDOM_REQUESTS_H

#include "support/harness.h"
#include "support/request.h"

// A few hold a fault that only the data shows. The count is always asked for.
request random_request_of_size(fixture* f, function which, int32_t width, int32_t height);

// Whether the function takes volumes and batches, or at least batches of images.
bool takes_stacks(function which);
bool takes_batches(function which);

// `size` must be one that the function takes.
request random_stack_request(fixture* f, function which, xa_image size);

// A volume, a batch of images or one of volumes, of at most `pixels` in all.
xa_image random_stack_size(fixture* f, int32_t pixels);

// From one pixel to a few tiles, and often one more or less than a power of two. Half are volumes
// or batches, where the function takes them.
request random_request(fixture* f, function which);

// The same, with sides that are `shrink` times shorter.
request shrunken_request(fixture* f, function which, int32_t shrink);

// Default options and every output, on a scene of small blocks.
request usual_request(fixture* f, function which, int32_t width, int32_t height);
request usual_stack_request(fixture* f, function which, xa_image size);

// The ways to call a function that take paths of their own. The last three are for superpixels.
typedef enum form { AN_IMAGE, A_VOLUME, A_BATCH, BY_BASS, IN_RAW_COLOUR, IN_A_VIDEO, FORMS } form;

bool has_form(function which, form how);
const char* name_of_form(form how);

#define FOR_EACH_FORM(how, which)                                                                  \
    for (form how = 0; (how) < FORMS; (how)++)                                                     \
        if (has_form(which, how))

// A usual request. A volume or a batch has 16 planes with a quarter of these sides.
request request_in_form(fixture* f, function which, form how, int32_t width, int32_t height);

// Room on the host for a small result.
xa_place new_record(fixture* f, size_t size);

// The convention that the named methods of labelling need.
xa_label_options named_method(xa_label_method method);

// To non-zero sites. Spacings are exact in binary, so that arithmetic in doubles sees the same
// ties.
xa_distance_options random_distance_options(fixture* f);

#endif
