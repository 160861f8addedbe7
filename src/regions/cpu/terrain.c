// Makes the terrain of terrain.h, and shares its districts out among the threads.
#include "regions/cpu/terrain.h"

#include "regions/cpu/runs.h"

enum {
    // The size of a district, on average. Its levels and states then fit a core's own cache.
    DISTRICT_PIXELS = 1 << 16,
    BAGS_PER_FLOODER = XA_BUCKETS + 8
};

// Leaves out the steps along an axis of length 1, so that not every pixel is on an edge.
static void list_steps(xa_terrain* terrain)
{
    const xa_image* image = &terrain->job->heights;
    for (int which = XA_NEIGHBOURHOOD - 1; which >= 0; which--) {
        const xa_voxel to = xa_neighbour((xa_voxel){0}, which);
        if (!xa_connects(&terrain->job->islands, which) ||
            !xa_is_inside(image, (xa_voxel){xa_abs(to.x), xa_abs(to.y), xa_abs(to.z), 0}))
            continue;
        terrain->neighbours[terrain->step_count] = which;
        terrain->offsets[terrain->step_count++] = xa_index_of(image, to);
    }
}

uint32_t xa_steps_from_edge(const xa_terrain* terrain, int32_t pixel)
{
    const xa_image* image = &terrain->job->heights;
    const xa_voxel at = xa_voxel_at(image, (uint32_t)pixel);
    uint32_t steps = 0;
    for (int i = 0; i < terrain->step_count; i++)
        steps |= (uint32_t)xa_is_inside(image, xa_neighbour(at, terrain->neighbours[i])) << i;
    return steps;
}

static void lay_out(xa_arena* arena, xa_terrain* terrain, int bags_per_pixel)
{
    const int64_t pixels = xa_pixels_in_all(&terrain->job->heights);
    const int64_t entries = pixels * bags_per_pixel;
    const int64_t bags = terrain->districts + terrain->flooder_count * BAGS_PER_FLOODER;
    terrain->levels = XA_TAKE(arena, uint32_t, pixels);
    terrain->states = XA_TAKE(arena, uint8_t, pixels);
    terrain->seeds = XA_TAKE(arena, xa_bag, terrain->districts);
    terrain->flooders = XA_TAKE(arena, xa_flooder, terrain->flooder_count);
    terrain->districts_taken = XA_TAKE(arena, int32_t, 1);
    terrain->store.used = XA_TAKE(arena, int32_t, 1);
    terrain->store.chunks = XA_TAKE(
        arena, xa_chunk, entries / XA_CHUNK_ENTRIES + (bags < entries ? bags : entries) + 1);
}

XA_INLINE void read_levels(uint32_t* levels, xa_image row, uint32_t flip, xa_type type)
{
    row.type = type;
    for (xa_voxel at = {0}; at.x < row.width; at.x++)
        levels[at.x] = xa_rising_level(xa_integer_at(&row, at), type) ^ flip;
}

XA_INLINE void mark_markers(uint8_t* restrict states, const void* markers, int32_t width,
                            int32_t size)
{
    for (int32_t x = 0; x < width; x++)
        states[x] = xa_id_in_row(markers, x, size) ? XA_SEED : XA_DRY;
}

// What lies outside gets the last level, so that it is higher than no seed. Clang would not
// vectorise a choice between the states.
XA_INLINE void apply_mask(uint8_t* restrict states, uint32_t* restrict levels, const void* mask,
                          int32_t width, int32_t size)
{
    for (int32_t x = 0; x < width; x++) {
        const uint32_t outside = -(uint32_t)!xa_id_in_row(mask, x, size);
        states[x] = (states[x] & ~outside) | (XA_OUTSIDE & outside);
        levels[x] |= outside;
    }
}

static bool is_at_end(int32_t place, int32_t length)
{
    return length > 1 && (place == 0 || place == length - 1);
}

XA_INLINE void read_row(const xa_terrain* terrain, xa_voxel at)
{
    const xa_flood_job* job = terrain->job;
    const xa_image* heights = &job->heights;
    const int32_t width = heights->width;
    uint32_t* levels = terrain->levels + xa_pixel_of(heights, at);
    uint8_t* states = terrain->states + xa_pixel_of(heights, at);

    const xa_image row = {.data = xa_row_of(heights, at), .width = width};
    const uint32_t flip = job->descends ? UINT32_MAX : 0;
    XA_UNROLL
    for (int type = XA_U8; type <= XA_F32; type++)
        if ((int)heights->type == type)
            read_levels(levels, row, flip, (xa_type)type);
    if (job->markers.data)
        XA_WITH_SIZE(xa_id_size(job->markers.type), mark_markers, states,
                     xa_row_of(&job->markers, at), width);
    else
        memset(states, XA_SEED, (size_t)width);
    if (job->mask.data)
        XA_WITH_SIZE(xa_id_size(job->mask.type), apply_mask, states, levels,
                     xa_row_of(&job->mask, at), width);

    if (is_at_end(at.y, heights->height) || is_at_end(at.z, heights->depth))
        for (int32_t x = 0; x < width; x++)
            states[x] |= XA_ON_EDGE;
    if (width > 1) {
        states[0] |= XA_ON_EDGE;
        states[width - 1] |= XA_ON_EDGE;
    }
}

static XA_VECTORISED(void, read_band, (const void* work, xa_band band), (work, band))
{
    const xa_terrain* terrain = work;
    XA_FOR_EACH_ROW (at, &terrain->job->heights, band)
        read_row(terrain, at);
}

xa_status xa_make_terrain(xa_engine* engine, const xa_flood_job* job, int bags_per_pixel,
                          xa_terrain* terrain)
{
    if (job->mask.data)
        XA_TRY(xa_cpu_label(engine, &job->islands));
    *terrain = (xa_terrain){.job = job};
    list_steps(terrain);
    terrain->districts = xa_divide_up((int32_t)xa_pixels_in_all(&job->heights), DISTRICT_PIXELS);
    terrain->flooder_count = xa_min(
        xa_thread_count(engine->options),
        job->mask.data ? terrain->districts : xa_min(terrain->districts, xa_items(&job->heights)));
    xa_arena arena = {0};
    lay_out(&arena, terrain, bags_per_pixel);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lay_out(&arena, terrain, bags_per_pixel);
    xa_run_bands(engine, &job->heights, read_band, terrain);
    return XA_OK;
}

// An item's islands are numbered in raster order, and are spread evenly over its share of the
// districts.
static int32_t district_of(const xa_flood_job* job, int32_t pixel)
{
    const xa_voxel at = xa_voxel_at(&job->heights, (uint32_t)pixel);
    const int64_t pixels = xa_pixel_count(&job->heights);
    int64_t place = at.item * pixels;
    if (job->mask.data)
        place += (XA_PIXEL(int32_t, job->islands.labels, at) - 1) * pixels /
                 xa_count_of(&job->islands.count, at.item)->count;
    return (int32_t)(place / DISTRICT_PIXELS);
}

static void gather_seeds(const xa_terrain* terrain, int state, xa_supply* supply)
{
    const uint8_t* states = terrain->states;
    const uint8_t* end = states + xa_pixels_in_all(&terrain->job->heights);
    int32_t last = INT32_MIN, district = 0;
    for (const uint8_t* at = states; (at = memchr(at, state, (size_t)(end - at))); at++) {
        const int32_t pixel = (int32_t)(at - states);
        // A seed that follows another along a row lies in the same island.
        if (pixel - 1 != last || state & XA_ON_EDGE || terrain->job->heights.width == 1)
            district = district_of(terrain->job, pixel);
        xa_put(supply, &terrain->seeds[district], (xa_entry){terrain->levels[pixel], pixel});
        last = pixel;
    }
}

static void flood_districts(void* shared, int index)
{
    const xa_terrain* terrain = shared;
    xa_flooder* flooder = &terrain->flooders[index];
    *flooder = (xa_flooder){.supply = {.store = terrain->store}};
    for (int32_t i; (i = xa_atomic_add32(terrain->districts_taken, 1)) < terrain->districts;)
        if (terrain->seeds[i])
            terrain->flood(terrain, flooder, terrain->seeds[i]);
}

void xa_flood_terrain(const xa_engine* engine, xa_terrain* terrain, xa_flood* flood)
{
    terrain->flood = flood;
    for (int32_t i = 0; i < terrain->districts; i++)
        terrain->seeds[i] = NULL;
    *terrain->districts_taken = *terrain->store.used = 0;
    xa_supply supply = {.store = terrain->store};
    gather_seeds(terrain, XA_SEED, &supply);
    gather_seeds(terrain, XA_SEED | XA_ON_EDGE, &supply);
    xa_run_tasks(engine->options, terrain->flooder_count, flood_districts, terrain);
}
