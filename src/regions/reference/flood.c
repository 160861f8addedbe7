// The watershed and peaks: the definitions.
//
// A path's *cost* is (level, steps), compared in that order. It begins at a source's own cost.
// Stepping to a pixel q gives (q's level, 0) if that is above the level so far, and otherwise adds
// a step. A pixel's cost is the least of all paths. Stepping keeps the order of costs, so
// Dijkstra's algorithm finds them.
//
// In a watershed the sources are the markers, at (their level, 0). Every other pixel takes the id
// of its neighbour with the least (cost, index), whose cost is less than its own.
//
// For peaks the heights descend, and every pixel is a source at its height less the prominence. The
// levels of the costs are then the reconstruction by dilation. A peak is a plateau of it that has
// no higher neighbour.
#include "regions/maths/levels.h"
#include "regions/reference/steps.h"

#define UNREACHED UINT64_MAX

typedef struct entry {
    uint64_t cost;
    int32_t pixel;
} entry;

typedef struct flood {
    const xa_flood_job* job;
    int32_t item;
    uint64_t* costs; // by pixel: level << 32 | steps
    int32_t* order;  // the pixels that were reached, by rising cost
    int32_t reached;
    entry* heap; // a pixel enters as a source, and once more from its cheapest neighbour
    int64_t waiting;
} flood;

static flood lay_out(xa_arena* arena, const xa_flood_job* job)
{
    const int64_t pixels = xa_pixel_count(&job->heights);
    flood f = {.job = job};
    f.costs = XA_TAKE(arena, uint64_t, pixels);
    f.order = XA_TAKE(arena, int32_t, pixels);
    f.heap = XA_TAKE(arena, entry, 2 * pixels);
    return f;
}

static void offer(flood* f, int32_t pixel, uint64_t cost)
{
    if (cost >= f->costs[pixel])
        return;
    f->costs[pixel] = cost;
    int64_t hole = f->waiting++;
    for (; hole && f->heap[(hole - 1) / 2].cost > cost; hole = (hole - 1) / 2)
        f->heap[hole] = f->heap[(hole - 1) / 2];
    f->heap[hole] = (entry){cost, pixel};
}

static entry take_cheapest(flood* f)
{
    const entry cheapest = f->heap[0], last = f->heap[--f->waiting];
    int64_t hole = 0;
    for (int64_t child = 1; child < f->waiting; hole = child, child = 2 * hole + 1) {
        child += child + 1 < f->waiting && f->heap[child + 1].cost < f->heap[child].cost;
        if (f->heap[child].cost >= last.cost)
            break;
        f->heap[hole] = f->heap[child];
    }
    f->heap[hole] = last;
    return cheapest;
}

static xa_voxel voxel_of(const flood* f, int32_t pixel)
{
    xa_voxel at = xa_voxel_at(&f->job->heights, (uint32_t)pixel);
    at.item = f->item;
    return at;
}

static bool is_in_mask(const xa_flood_job* job, xa_voxel at)
{
    return xa_is_inside(&job->heights, at) && (!job->mask.data || xa_id_at(&job->mask, at));
}

// Lists a pixel's neighbours within the mask in raster order, and returns how many there are.
static int list_neighbours(const flood* f, int32_t pixel, int32_t neighbours[XA_NEIGHBOURHOOD])
{
    const xa_voxel at = voxel_of(f, pixel);
    int count = 0;
    for (int i = 0; i < XA_NEIGHBOURHOOD; i++)
        if (xa_connects(&f->job->islands, i) && is_in_mask(f->job, xa_neighbour(at, i)))
            neighbours[count++] = xa_index_of(&f->job->heights, xa_neighbour(at, i));
    return count;
}

// Also clears the result.
static void offer_sources(flood* f)
{
    const xa_flood_job* job = f->job;
    XA_FOR_EACH_VOXEL (at, &job->heights, f->item) {
        const int32_t pixel = xa_index_of(&job->heights, at);
        xa_set_id(&job->result, at, 0);
        f->costs[pixel] = UNREACHED;
        if (!is_in_mask(job, at))
            continue;
        if (!job->markers.data)
            offer(f, pixel, (uint64_t)xa_foot_of_summit(job, xa_level_at(job, at)) << 32);
        else if (xa_id_at(&job->markers, at))
            offer(f, pixel, (uint64_t)xa_level_at(job, at) << 32);
    }
}

static void find_costs(flood* f)
{
    offer_sources(f);
    while (f->waiting) {
        const entry from = take_cheapest(f);
        if (from.cost != f->costs[from.pixel])
            continue;
        f->order[f->reached++] = from.pixel;
        int32_t neighbours[XA_NEIGHBOURHOOD];
        for (int i = list_neighbours(f, from.pixel, neighbours); i-- > 0;) {
            const uint64_t own = (uint64_t)xa_level_at(f->job, voxel_of(f, neighbours[i])) << 32;
            offer(f, neighbours[i], own > from.cost ? own : from.cost + 1);
        }
    }
}

static void follow_cheapest_neighbours(flood* f)
{
    const xa_flood_job* job = f->job;
    for (int32_t k = 0; k < f->reached; k++) {
        const xa_voxel at = voxel_of(f, f->order[k]);
        int32_t neighbours[XA_NEIGHBOURHOOD], parent = f->order[k];
        for (int i = list_neighbours(f, f->order[k], neighbours); i-- > 0;)
            if (f->costs[neighbours[i]] <= f->costs[parent])
                parent = neighbours[i];
        const uint64_t marker = xa_id_at(&job->markers, at);
        xa_set_id(&job->result, at, marker ? marker : xa_id_at(&job->result, voxel_of(f, parent)));
    }
}

// Marks all pixels, and then unmarks each plateau from where it has a higher neighbour.
static void mark_maxima(flood* f)
{
    const xa_image* marks = &f->job->result;
    int32_t neighbours[XA_NEIGHBOURHOOD], unmarked = 0;
    for (int32_t k = 0; k < f->reached; k++) {
        const int32_t pixel = f->order[k];
        bool is_highest = true;
        for (int i = list_neighbours(f, pixel, neighbours); i-- > 0;)
            is_highest &= f->costs[neighbours[i]] >> 32 >= f->costs[pixel] >> 32;
        xa_set_id(marks, voxel_of(f, pixel), is_highest);
        if (!is_highest)
            f->order[unmarked++] = pixel;
    }
    while (unmarked) {
        const int32_t pixel = f->order[--unmarked];
        for (int i = list_neighbours(f, pixel, neighbours); i-- > 0;) {
            const xa_voxel near = voxel_of(f, neighbours[i]);
            if (f->costs[neighbours[i]] >> 32 == f->costs[pixel] >> 32 && xa_id_at(marks, near)) {
                xa_set_id(marks, near, false);
                f->order[unmarked++] = neighbours[i];
            }
        }
    }
}

static xa_status flood_each_item(xa_engine* engine, const xa_flood_job* job, void (*finish)(flood*))
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    flood f = lay_out(&arena, job);
    for (f.item = 0; f.item < xa_items(&job->heights); f.item++) {
        f.reached = 0;
        find_costs(&f);
        finish(&f);
    }
    return XA_OK;
}

xa_status xa_reference_watershed(xa_engine* engine, const xa_flood_job* job)
{
    return flood_each_item(engine, job, follow_cheapest_neighbours);
}

xa_status xa_reference_peaks(xa_engine* engine, const xa_flood_job* job)
{
    return flood_each_item(engine, job, mark_maxima);
}
