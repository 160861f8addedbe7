// The merits and the trusts of a row of nodes, as stereo/maths/trust.h defines.
#include "stereo/cpu/stages.h"

#include "stereo/maths/trust.h"

void xa_cpu_stereo_merits(const xa_stereo_pass* pass, int32_t y)
{
    const xa_stereo_job job = *pass->matcher->job;
    const xa_stereo_pyramid* pyramid = &pass->matcher->pyramid;
    const int32_t width = job.levels[job.main].width;
    for (int32_t x = 0; x < width; x++)
        pyramid->merits[y * width + x] = xa_stereo_merit(&job, pass->matcher->planes.filled,
                                                         pyramid->leads[y * width + x], x, y);
}

void xa_cpu_stereo_trusts(const xa_stereo_pass* pass, int32_t y)
{
    const xa_stereo_level level = pass->matcher->job->levels[pass->matcher->job->main];
    const xa_stereo_pyramid* pyramid = &pass->matcher->pyramid;
    for (int32_t x = 0; x < level.width; x++)
        pyramid->trusts[y * level.width + x] = xa_stereo_trust(&level, pyramid->merits, x, y);
}
