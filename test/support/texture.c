#include "support/texture.h"

int32_t white_noise(uint32_t seed, int32_t x, int32_t y, int32_t amplitude)
{
    uint32_t bits = seed * 0x9e3779b1u + (uint32_t)x * 0x85ebca6bu + (uint32_t)y * 0xc2b2ae35u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return (int32_t)((bits ^ bits >> 16) % (uint32_t)(2 * amplitude + 1)) - amplitude;
}

int32_t smooth_noise(uint32_t seed, int32_t x, int32_t y, int32_t period, int32_t amplitude)
{
    int32_t sum = 0;
    for (int down = 0; down < 2; down++)
        for (int right = 0; right < 2; right++)
            sum += white_noise(seed, x / period + right, y / period + down, amplitude) *
                   (right ? x % period : period - x % period) *
                   (down ? y % period : period - y % period);
    return sum / (period * period);
}
