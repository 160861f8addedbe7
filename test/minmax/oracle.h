// minMaxLoc by brute force in long double, which shares no code with the library.
#ifndef XA_TEST_MINMAX_ORACLE_H
#define XA_TEST_MINMAX_ORACLE_H

#include "support/harness.h"

#include <opencv2/xaccel/xa_minmax.h>

bool is_float(xa_type type);

// The bits of a type's least and greatest value, which for floats are the infinities.
uint64_t lowest_bits(xa_type type);
uint64_t highest_bits(xa_type type);

// The `index`-th value of a packed host image.
long double value_at(const xa_image* image, size_t index);
void set_bits(const xa_image* image, size_t index, uint64_t bits);

// Of random bits, or of a few values, so that there are ties: limits, zeros, NaNs, subnormals.
xa_image random_values(fixture* f, int32_t width, int32_t height, xa_type type, int32_t channels);

// Of any density, from empty to full.
xa_image random_mask(fixture* f, int32_t width, int32_t height);

// Such as place_input or place_packed.
typedef xa_image (*placer)(fixture* f, const xa_image* host);

// Runs the back end on placed copies of host stacks, fails unless each result equals brute force in
// every bit, and returns them all.
const xa_minmax_result* checked_results(fixture* f, const xa_image* image, const xa_image* mask,
                                        int32_t channel, placer place);

// The same with a random layout, and returns the first.
xa_minmax_result checked_minmax(fixture* f, const xa_image* image, const xa_image* mask,
                                int32_t channel);

#endif
