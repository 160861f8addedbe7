// Turns the options of stereo matching into levels with integer energies, and lays out scratch.
#include "stereo/maths/energy.h"

#include <math.h>

// The δ that a match outside the image is taken to have. With less, such false matches beat true
// ones. With more, they lose to chance matches of gradients, whose δ is seldom larger.
static double outside_difference(const xa_stereo_options* options, double truncation)
{
    const double by_chance = options->cost == XA_STEREO_COST_GRADIENT ? 12 : INFINITY;
    return fmin(truncation * 5 / 6, by_chance);
}

// The largest scale, up to `scale`, at which `term` stays within `bound`.
static double fit(double scale, double term, double bound)
{
    return term * scale > bound ? bound / term : scale;
}

// Converts the real options to the integer energies of level `index`. A block's data cost is
//     data_weight · 2^index · min(mean δ, max_data_term),
// where δ is a pixel's difference from its match (maths/features.h). It grows with the block's
// side, like the border that a smoothness term stands for. All terms share one scale, the largest
// at which each stays within its bound in maths/energy.h.
static void set_energies(xa_stereo_level* level, int index, const xa_stereo_options* options)
{
    const double differences_per_unit =
        XA_STEREO_DIFFERENCE_UNIT * (1 << index) * xa_stereo_sampled_rows(index);
    const double truncation = fmin(options->max_data_term, UINT8_MAX);
    level->max_difference = (int32_t)ceil(truncation * differences_per_unit);
    const double weight = options->data_weight * (1 << index), max_cost = weight * truncation;
    const double jump = fmin(options->disc_single_jump, options->max_disc_term);

    double scale = fit(1e300, max_cost, XA_STEREO_MAX_COST);
    scale = fit(scale, options->max_disc_term, XA_STEREO_MAX_MESSAGE);
    scale = fit(scale, jump, XA_STEREO_MAX_JUMP);
    level->gain = (int32_t)(scale * max_cost * 65536 / xa_max(level->max_difference, 1));
    level->outside_cost =
        (int32_t)lround(scale * (weight * outside_difference(options, truncation)));
    level->max_jump = (int32_t)lround(scale * options->max_disc_term);
    level->jump = xa_max((int32_t)lround(scale * jump), jump > 0);
    level->ground_rebate = 3 * level->jump * ((1 << index) / 4) / 4;
}

void xa_stereo_plan_levels(xa_stereo_job* job)
{
    const xa_stereo_options* options = &job->options;
    job->solved_views = options->check == XA_STEREO_CHECK_NONE ? 1 : XA_STEREO_VIEWS;
    const int32_t asked = xa_max(options->levels - 1, 1);
    job->top = xa_max(asked, XA_STEREO_MAIN_LEVEL);
    while (job->top > 1 && 4 << job->top > xa_min(job->width, job->height))
        job->top--;
    job->main = xa_min(job->top, XA_STEREO_MAIN_LEVEL);
    job->last_scanned = xa_min(asked, job->main);

    const int32_t top_width = 2 * xa_divide_up(job->width, 2 << job->top);
    const int32_t top_height = xa_divide_up(job->height, 1 << job->top);
    for (int index = 0; index <= job->top; index++) {
        xa_stereo_level* level = &job->levels[index];
        level->width = top_width << (job->top - index);
        level->height = top_height << (job->top - index);
        level->candidates = xa_min((options->candidates << index) / 2, XA_STEREO_SLOTS);
        // Level 1 has three quarters of all nodes and, below a coarser level, only borders left to
        // settle, so it runs a third of the iterations.
        level->iterations = xa_divide_up(options->iterations, index == 1 && job->top > 1 ? 3 : 1);
        set_energies(level, index, options);
    }
}

xa_stereo_job xa_stereo_part(const xa_stereo_job* job, int32_t first, int32_t items)
{
    xa_stereo_job part = *job;
    part.items = items;
    for (int view = 0; view < XA_STEREO_VIEWS; view++) {
        part.images[view] = xa_items_of(&job->images[view], first, items);
        part.masks[view] = xa_items_of(&job->masks[view], first, items);
    }
    part.disparity = xa_items_of(&job->disparity, first, items);
    part.confidence = xa_items_of(&job->confidence, first, items);
    return part;
}

static size_t nodes_in_all(const xa_stereo_job* job, int level)
{
    return (size_t)job->items * (size_t)xa_stereo_node_count(job, level);
}

xa_stereo_pyramid xa_stereo_take_pyramid(xa_arena* arena, const xa_stereo_job* job)
{
    xa_stereo_pyramid pyramid = {0};
    for (int view = 0; view < XA_STEREO_VIEWS; view++) {
        pyramid.descriptors[view] = XA_TAKE(arena, uint32_t, nodes_in_all(job, 0));
        pyramid.coarse_descriptors[view] = XA_TAKE(arena, uint32_t, nodes_in_all(job, 0) / 2);
        for (int level = 0; level <= job->top; level++) {
            const size_t count = nodes_in_all(job, level);
            pyramid.colours[view][level] = XA_TAKE(arena, uint32_t, count);
            if (level > 0)
                pyramid.rankings[view][level] = XA_TAKE(arena, xa_stereo_ranking, count);
        }
    }
    pyramid.leads = XA_TAKE(arena, uint8_t, nodes_in_all(job, job->main));
    pyramid.merits = XA_TAKE(arena, uint8_t, nodes_in_all(job, job->main));
    pyramid.trusts = XA_TAKE(arena, uint8_t, nodes_in_all(job, job->main));
    return pyramid;
}

xa_stereo_planes xa_stereo_take_planes(xa_arena* arena, const xa_stereo_job* job, size_t node_bytes)
{
    const size_t pixels = nodes_in_all(job, 0);
    xa_stereo_planes planes = {0};
    xa_arena after_nodes = *arena;
    planes.right_labels = XA_TAKE(&after_nodes, int16_t, pixels);
    planes.checked = XA_TAKE(&after_nodes, int16_t, pixels);
    planes.filled = XA_TAKE(&after_nodes, int16_t, pixels);
    const size_t pixel_bytes = after_nodes.used - arena->used;
    planes.nodes = XA_TAKE(arena, char, node_bytes > pixel_bytes ? node_bytes : pixel_bytes);
    return planes;
}
