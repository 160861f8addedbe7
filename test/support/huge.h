// Packed host images and stacks of about 2³¹ pixels, which all threads paint and inspect.
#ifndef XA_TEST_HUGE_H
#define XA_TEST_HUGE_H

#include "support/trial.h"

typedef struct scene scene;
typedef uint8_t (*painter)(const scene* s, int32_t x, int32_t y);

// Packed images, and what a call on them found.
struct scene {
    painter paint;
    int32_t width, height;
    uint8_t* image;
    void *first, *second;
    int32_t count;
    xa_image stack; // the size, if the rows are those of all the planes of a volume or a batch
};

// Most tell whether the `i`-th pixel's output is wrong.
typedef bool (*visitor)(const scene* s, int32_t x, int32_t y, int64_t i);

// Begins a test, and skips it unless the back end is a fast one that takes host images.
fixture* begin_huge(void** state, function which);

// Paints `image`, and poisons the two outputs of 32 bits. It replaces the scene before it. Only a
// full run has the given size; any other shrinks it.
scene draw_huge(const int32_t size[2], painter paint);

// The same for a stack, which it does not shrink.
scene draw_huge_stack(xa_image size, painter paint);

xa_image view_of(const scene* s, void* data, xa_type type);

// Fails unless the call succeeds, and reports its time and scratch.
void run_huge(fixture* f, const scene* s, request r);

// The number of pixels for which `visit` returns true.
int64_t visit_pixels(const scene* s, visitor visit);

#endif
