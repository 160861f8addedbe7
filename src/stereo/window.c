// Measures the window of a pair of 16-bit images on the host, as stereo/maths/samples.h defines.
#include "stereo/maths/samples.h"

// The sample that has `rank` others before it when they are sorted. It is built bit by bit.
static int32_t sample_at_rank(const uint16_t* samples, int32_t count, int32_t rank)
{
    int32_t found = 0;
    for (int32_t bit = 1 << 15; bit > 0; bit >>= 1) {
        int32_t below = 0;
        for (int32_t i = 0; i < count; i++)
            below += samples[i] < found + bit;
        found += below <= rank ? bit : 0;
    }
    return found;
}

// The span of the samples without one in `trim` at either end.
static xa_stereo_window span_of(const uint16_t* samples, int32_t count, int32_t trim)
{
    return xa_stereo_window_from(sample_at_rank(samples, count, count / trim),
                                 sample_at_rank(samples, count, count - 1 - count / trim));
}

xa_stereo_window xa_stereo_find_window(const xa_stereo_job* job, int32_t item)
{
    if (!xa_stereo_measures_window(job))
        return xa_stereo_given_window(job);
    uint16_t samples[XA_STEREO_PROBES];
    int32_t count = 0;
    for (int32_t index = 0; index < XA_STEREO_PROBES; index++) {
        const int32_t sample = xa_stereo_probe(job, item, index);
        if (sample >= 0)
            samples[count++] = (uint16_t)sample;
    }
    const xa_stereo_window bulk = span_of(samples, count, XA_STEREO_BULK_TRIM);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (xa_stereo_is_near(bulk, samples[i]))
            samples[kept++] = samples[i];
    return span_of(samples, kept, XA_STEREO_WINDOW_TRIM);
}
