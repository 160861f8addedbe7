// Peaks on the CPU, as reference/flood.c defines them, but without reconstructing the whole image.
//
// The *cap* of a pixel is all that can be reached from it without going lower than its height less
// the prominence. The peaks are exactly those caps that hold nothing higher than their own pixel.
// So the seeds are the pixels that no neighbour tops, and from the highest down each floods its
// cap. One that meets an earlier flood is connected to something higher, and stops. No pixel is
// flooded twice, and most never are.
#include "platform/vectors.h"
#include "regions/cpu/steps.h"
#include "regions/cpu/terrain.h"

// ORed into a state, it turns a seed dry, and leaves what is outside as it is.
enum { NO_SEED = XA_DRY ^ XA_SEED };
_Static_assert(XA_OUTSIDE& NO_SEED, "the bit must change nothing outside the mask");

// An earlier neighbour also wins a tie, which leaves few seeds on a plateau. It cannot at the last
// level, since that is also the level of what is outside.
XA_INLINE void drop_topped(uint8_t* restrict states, const uint32_t* restrict levels,
                           const uint32_t* restrict others, int32_t count, bool is_earlier)
{
    for (int32_t x = 0; x < count; x++) {
        const uint32_t beaten_below = levels[x] + (is_earlier & (levels[x] != UINT32_MAX));
        states[x] |= others[x] < beaten_below ? NO_SEED : 0;
    }
}

static XA_VECTORISED(void, choose_seeds, (const void* work, xa_band band), (work, band))
{
    const xa_terrain* terrain = work;
    const xa_image* image = &terrain->job->heights;
    XA_FOR_EACH_ROW (at, image, band)
        for (int i = 0; i < terrain->step_count; i++) {
            const xa_voxel near = xa_neighbour(at, terrain->neighbours[i]);
            const int32_t first = xa_pixel_of(image, at) + (near.x < 0);
            if (xa_is_inside(image, (xa_voxel){0, near.y, near.z, 0}))
                drop_topped(terrain->states + first, terrain->levels + first,
                            terrain->levels + first + terrain->offsets[i],
                            image->width - xa_abs(near.x), terrain->neighbours[i] < XA_SELF);
        }
}

static void flood_cap(const xa_terrain* terrain, xa_supply* supply, xa_entry seed)
{
    const uint32_t foot = xa_foot_of_summit(terrain->job, seed.level);
    xa_bag open = NULL, cap = NULL;
    bool is_peak = true;
    xa_set_state(&terrain->states[seed.pixel], XA_CLAIMED);
    xa_put(supply, &open, seed);
    while (open) {
        const xa_entry entry = xa_take_any(supply, &open);
        xa_put(supply, &cap, entry);
        const uint32_t steps = xa_steps_from(terrain, entry.pixel);
        for (int i = 0; i < terrain->step_count && is_peak; i++) {
            if (!(steps >> i & 1))
                continue;
            const int32_t near = entry.pixel + terrain->offsets[i];
            uint8_t* state = &terrain->states[near];
            is_peak = *state < XA_FLOODED || *state >= XA_CLAIMED;
            if (*state >= XA_SEED && terrain->levels[near] <= foot) {
                xa_set_state(state, XA_CLAIMED);
                xa_put(supply, &open, (xa_entry){.pixel = near});
            }
        }
    }
    while (cap)
        xa_set_state(&terrain->states[xa_take_any(supply, &cap).pixel],
                     is_peak ? XA_SUMMIT : XA_FLOODED);
}

static void flood(const xa_terrain* terrain, xa_flooder* flooder, xa_bag seeds)
{
    xa_supply* supply = &flooder->supply;
    while (seeds)
        xa_enqueue(&flooder->queue, supply, xa_take_any(supply, &seeds));
    while (seeds || (seeds = xa_take_level(&flooder->queue, supply))) {
        const xa_entry seed = xa_take_any(supply, &seeds);
        if (terrain->states[seed.pixel] >= XA_SEED)
            flood_cap(terrain, supply, seed);
    }
}

static XA_VECTORISED(void, mark_summits, (const void* work, xa_band band), (work, band))
{
    const xa_terrain* terrain = work;
    const xa_image* marks = &terrain->job->result;
    const int32_t width = marks->width;
    XA_FOR_EACH_ROW (at, marks, band) {
        const uint8_t* restrict states = terrain->states + xa_pixel_of(marks, at);
        uint8_t* restrict row = (uint8_t*)xa_row_of(marks, at);
        for (int32_t x = 0; x < width; x++)
            row[x] = (states[x] & ~XA_ON_EDGE) == XA_SUMMIT;
    }
}

xa_status xa_cpu_peaks(xa_engine* engine, const xa_flood_job* job)
{
    xa_terrain terrain;
    XA_TRY(xa_make_terrain(engine, job, 2, &terrain)); // as a seed, and in a cap
    xa_run_bands(engine, &job->heights, choose_seeds, &terrain);
    xa_flood_terrain(engine, &terrain, flood);
    xa_run_bands(engine, &job->heights, mark_summits, &terrain);
    return XA_OK;
}
