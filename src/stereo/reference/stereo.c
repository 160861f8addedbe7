// The reference stereo matcher: its scratch, its features and the order of its stages.
#include "stereo/reference/stages.h"

static xa_reference_matcher lay_out(xa_arena* arena, const xa_stereo_job* job)
{
    const size_t pixels = xa_stereo_node_count(job, 0);
    xa_reference_matcher matcher = {.job = job, .pyramid = xa_stereo_take_pyramid(arena, job)};
    matcher.nodes = XA_TAKE(arena, xa_reference_node, xa_stereo_node_count(job, 1));
    for (int view = 0; view < XA_STEREO_VIEWS; view++)
        matcher.labels[view] = XA_TAKE(arena, int16_t, pixels);
    matcher.checked = XA_TAKE(arena, int16_t, pixels);
    matcher.filled = XA_TAKE(arena, int16_t, pixels);
    return matcher;
}

static int32_t sample_shift(const xa_stereo_job* job)
{
    uint32_t all_samples = 0;
    for (int view = 0; xa_stereo_measures_bits(job) && view < XA_STEREO_VIEWS; view++) {
        const xa_image image = job->images[view];
        for (int32_t y = 0; y < image.height; y++)
            for (int32_t x = 0; x < image.width; x++)
                for (int channel = 0; channel < xa_min(image.channels, 3); channel++)
                    all_samples |= XA_ROW(uint16_t, image, y)[x * image.channels + channel];
    }
    return xa_stereo_sample_shift(job->options.bits, all_samples);
}

static uint32_t gradient_descriptor(const xa_image* image, int32_t x, int32_t y, int32_t shift)
{
    int16_t window[3][5];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 5; i++)
            window[j][i] =
                (int16_t)xa_stereo_brightness(xa_stereo_colour(image, x + i - 2, y + j - 1, shift));
    return xa_stereo_gradient_descriptor(&window[0][2], &window[1][2], &window[2][2]);
}

static void describe(const xa_reference_matcher* matcher, int view, int32_t shift)
{
    const xa_stereo_job* job = matcher->job;
    const int32_t width = job->levels[0].width;
    for (int32_t y = 0; y < job->levels[0].height; y++)
        for (int32_t x = 0; x < width; x++) {
            const uint32_t colour = xa_stereo_colour(&job->images[view], x, y, shift);
            matcher->pyramid.colours[view][0][y * width + x] = colour;
            matcher->pyramid.descriptors[view][y * width + x] =
                job->options.cost == XA_STEREO_COST_GRADIENT
                    ? gradient_descriptor(&job->images[view], x, y, shift)
                    : xa_stereo_colour_descriptor(colour, job->options.order);
        }
}

static void shrink_colours(const xa_reference_matcher* matcher, int view, int level)
{
    const int32_t width = matcher->job->levels[level].width;
    for (int32_t y = 0; y < matcher->job->levels[level].height; y++)
        for (int32_t x = 0; x < width; x++) {
            const uint32_t* upper =
                &matcher->pyramid.colours[view][level - 1][4 * y * width + 2 * x];
            const uint32_t* lower = upper + 2 * width;
            matcher->pyramid.colours[view][level][y * width + x] =
                xa_stereo_mean_colour(upper[0], upper[1], lower[0], lower[1]);
        }
}

xa_status xa_reference_stereo(xa_engine* engine, const xa_stereo_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const xa_reference_matcher matcher = lay_out(&arena, job);

    const int32_t shift = sample_shift(job);
    for (int view = 0; view < XA_STEREO_VIEWS; view++) {
        describe(&matcher, view, shift);
        for (int level = 1; level <= job->top; level++)
            shrink_colours(&matcher, view, level);
    }
    for (int view = 0; view < job->solved_views; view++)
        xa_reference_stereo_solve(&matcher, view);
    xa_reference_stereo_filter(&matcher);
    return XA_OK;
}
