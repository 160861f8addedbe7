// Shares out a pass along one axis among the threads.
#include "distance/cpu/passes.h"

enum {
    TASK_PIXELS = 1 << 14, // the fewest that repay a task
    TASKS_PER_THREAD = 8   // so that uneven tasks even out
};

// A task takes one of the `groups` of lines, and one of the `segments` of their length.
typedef struct pass {
    xa_share whole;
    int groups, segments;
    void (*solve)(const xa_share* share);
} pass;

// Where a part begins, if all begin at multiples of XA_LANES.
static int32_t boundary(int32_t total, int parts, int index)
{
    return index == parts ? total
                          : xa_part_begin(xa_divide_up(total, XA_LANES), parts, index) * XA_LANES;
}

static void solve_share(void* argument, int task)
{
    const pass* p = argument;
    const int group = task / p->segments, segment = task % p->segments;
    xa_share share = p->whole;
    share.first_line = boundary(p->whole.end_line, p->groups, group);
    share.end_line = boundary(p->whole.end_line, p->groups, group + 1);
    share.begin = boundary(p->whole.end, p->segments, segment);
    share.end = boundary(p->whole.end, p->segments, segment + 1);
    p->solve(&share);
}

// A pass along short lines may overwrite its offers, so two tasks must never share such a line.
_Static_assert(TASK_PIXELS >= XA_LANES * XA_SHORT_LINE, "a task takes whole short lines");

void xa_distance_run_pass(const xa_context_options* options, const xa_distance_job* job,
                          const xa_distance_job* earlier, xa_axis axis)
{
    const int32_t lines = xa_line_count(&job->image, axis);
    const int32_t length = xa_length_along(&job->image, axis);
    const int threads = xa_thread_count(options);
    const int tasks = xa_clamp((int32_t)(xa_pixels_in_all(&job->image) / TASK_PIXELS), 1,
                               threads > 1 ? threads * TASKS_PER_THREAD : 1);
    pass p = {.whole = {job, earlier, axis, 0, lines, 0, length},
              .groups = xa_min(tasks, xa_divide_up(lines, XA_LANES))};
    // A segment may have to search its whole lines, so there are no more than the threads need.
    p.segments = xa_min(tasks / p.groups, threads);
    // A later pass adds an offset's cost to one that is just over the limit.
    if (job->measure.highest < INT32_MAX)
        p.solve = earlier ? xa_distance_envelope_32 : xa_distance_sweep_32;
    else
        p.solve = earlier ? xa_distance_envelope_64 : xa_distance_sweep_64;
    xa_run_tasks(options, p.groups * p.segments, solve_share, &p);
}
