// Noise as a function of place, in integer arithmetic, so that it is the same on every platform.
#ifndef XA_TEST_TEXTURE_H
#define XA_TEST_TEXTURE_H

#include <stdint.h>

// From -amplitude to amplitude, and unrelated between places and between seeds.
int32_t white_noise(uint32_t seed, int32_t x, int32_t y, int32_t amplitude);

// White noise at every `period`-th x and y, and bilinear in between. Neither may be negative.
int32_t smooth_noise(uint32_t seed, int32_t x, int32_t y, int32_t period, int32_t amplitude);

#endif
