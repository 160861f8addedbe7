// The reference stereo matcher: its scratch, its features and the order of its stages.
#include "stereo/reference/stages.h"

#include "stereo/maths/speckles.h"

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

static uint32_t descriptor(const xa_stereo_options* options, const xa_stereo_source* source,
                           int view, int32_t x, int32_t y, bool is_coarse)
{
    enum { REACH = XA_STEREO_COARSE_REACH, PITCH = 2 * REACH + 1, ROWS = 4, OWN = PITCH + REACH };
    uint32_t colours[ROWS * PITCH];
    int16_t brightness[ROWS * PITCH];
    for (int i = 0; i < ROWS * PITCH; i++) {
        colours[i] = xa_stereo_colour(source, x + i % PITCH - REACH, y + i / PITCH - 1);
        brightness[i] = (int16_t)xa_stereo_brightness(colours[i]);
    }
    const xa_stereo_spot spot = {colours + OWN, brightness + OWN, PITCH, true};
    return xa_stereo_is_masked(*spot.colour)
               ? xa_stereo_void_descriptor(options->cost, view)
               : xa_stereo_descriptor(options->cost, options->order, spot, is_coarse);
}

static void describe(const xa_reference_matcher* matcher, int view, xa_stereo_window window)
{
    const xa_stereo_job* job = matcher->job;
    const xa_stereo_source source = {job->images[view], job->masks[view], window};
    const int32_t width = job->levels[0].width;
    for (int32_t y = 0; y < job->levels[0].height; y++)
        for (int32_t x = 0; x < width; x++) {
            matcher->pyramid.colours[view][0][y * width + x] = xa_stereo_colour(&source, x, y);
            matcher->pyramid.descriptors[view][y * width + x] =
                descriptor(&job->options, &source, view, x, y, false);
            if (y % 2 == 0)
                matcher->pyramid.coarse_descriptors[view][y / 2 * width + x] =
                    descriptor(&job->options, &source, view, x, y, true);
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

static xa_status match_pair(xa_engine* engine, const xa_stereo_job* job)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const xa_reference_matcher matcher = lay_out(&arena, job);

    const xa_stereo_window window = xa_stereo_find_window(job, 0);
    for (int view = 0; view < XA_STEREO_VIEWS; view++) {
        describe(&matcher, view, window);
        for (int level = 1; level <= job->top; level++)
            shrink_colours(&matcher, view, level);
    }
    for (int view = 0; view < job->solved_views; view++)
        xa_reference_stereo_solve(&matcher, view);
    xa_reference_stereo_filter(&matcher);
    return xa_stereo_despeckle_on_host(engine, job);
}

xa_status xa_reference_stereo(xa_engine* engine, const xa_stereo_job* job)
{
    for (int32_t item = 0; item < job->items; item++) {
        const xa_stereo_job pair = xa_stereo_part(job, item, 1);
        XA_TRY(match_pair(engine, &pair));
    }
    return XA_OK;
}
