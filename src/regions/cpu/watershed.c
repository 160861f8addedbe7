// The watershed on the CPU, as reference/flood.c defines it.
//
// A *wave* is all the pixels of one cost (level, steps). Together they claim their dry neighbours,
// and where two claim the same, the one that comes first in raster order wins. Those of the claimed
// that lie at the level or below are the next wave, and the others wait in the queue. So costs are
// never stored. Once a pixel is flooded its level is no longer needed, and its *source*, the index
// of its marker, takes that place.
#include "regions/cpu/runs.h"
#include "regions/cpu/steps.h"
#include "regions/cpu/terrain.h"

// An earlier step comes from an earlier pixel, and makes a lower state.
XA_INLINE void claim_neighbours(const xa_terrain* terrain, xa_supply* supply, xa_bag* claimed,
                                int32_t pixel, int step_count)
{
    const uint32_t steps = xa_steps_from(terrain, pixel);
    XA_UNROLL
    for (int i = 0; i < step_count; i++) {
        if (!(steps >> i & 1))
            continue;
        const int32_t near = pixel + terrain->offsets[i];
        uint8_t* state = &terrain->states[near];
        if (*state < XA_CLAIMED + 2 * (i + 1))
            continue;
        if (*state >= XA_DRY) {
            XA_PREFETCH_TO_WRITE(&terrain->levels[near]);
            xa_put(supply, claimed, (xa_entry){.pixel = near});
        }
        xa_set_state(state, XA_CLAIMED + 2 * i);
    }
}

// A wave lies all over its district. Where that outgrows the cache, asking ahead for what the next
// pixels will touch saves a third of the time.
XA_INLINE void prefetch_round(const xa_terrain* terrain, int32_t pixel, int step_count)
{
    XA_PREFETCH_TO_READ(&terrain->levels[pixel]);
    XA_UNROLL
    for (int i = 0; i < step_count; i++)
        xa_prefetch_beside(&terrain->states[pixel], terrain->offsets[i]);
}

XA_INLINE void flood_with(const xa_terrain* terrain, xa_flooder* flooder, int step_count)
{
    xa_supply supply = flooder->supply;
    xa_queue* queue = &flooder->queue;
    uint32_t* sources = terrain->levels;
    for (xa_bag wave = NULL, claimed = NULL; wave || (wave = xa_take_level(queue, &supply));) {
        while (wave) {
            prefetch_round(terrain, xa_coming(wave).pixel, step_count);
            claim_neighbours(terrain, &supply, &claimed, xa_take_any(&supply, &wave).pixel,
                             step_count);
        }
        while (claimed) {
            XA_PREFETCH_TO_WRITE(&sources[xa_coming(claimed).pixel]);
            XA_PREFETCH_TO_WRITE(&terrain->states[xa_coming(claimed).pixel]);
            xa_entry entry = xa_take_any(&supply, &claimed);
            entry.level = terrain->levels[entry.pixel];
            uint8_t* state = &terrain->states[entry.pixel];
            sources[entry.pixel] =
                sources[entry.pixel - terrain->offsets[(*state - XA_CLAIMED) / 2]];
            xa_set_state(state, XA_FLOODED);
            if (entry.level <= queue->level)
                xa_put(&supply, &wave, entry);
            else
                xa_enqueue(queue, &supply, entry);
        }
    }
    flooder->supply = supply;
}

static XA_VECTORISED(void, flood, (const xa_terrain* shared, xa_flooder* flooder, xa_bag markers),
                     (shared, flooder, markers))
{
    // A copy, which the compiler can keep in registers while bytes are written.
    const xa_terrain terrain = *shared;
    while (markers) {
        const xa_entry marker = xa_take_any(&flooder->supply, &markers);
        terrain.levels[marker.pixel] = (uint32_t)marker.pixel; // its own source
        xa_set_state(&terrain.states[marker.pixel], XA_FLOODED);
        xa_enqueue(&flooder->queue, &flooder->supply, marker);
    }
    if (terrain.step_count == 4)
        flood_with(&terrain, flooder, 4);
    else if (terrain.step_count == 6)
        flood_with(&terrain, flooder, 6);
    else if (terrain.step_count == 8)
        flood_with(&terrain, flooder, 8);
    else
        flood_with(&terrain, flooder, terrain.step_count);
}

static XA_VECTORISED(void, paint_band, (const void* work, xa_band band), (work, band))
{
    const xa_terrain* terrain = work;
    const xa_flood_job* job = terrain->job;
    const xa_image sources = xa_packed_like(terrain->levels, &job->heights, XA_U32);
    const int32_t size = xa_id_size(job->result.type), width = sources.width;
    XA_FOR_EACH_ROW (at, &sources, band) {
        uint32_t* restrict own = (uint32_t*)xa_row_of(&sources, at);
        const uint8_t* restrict states = terrain->states + xa_pixel_of(&sources, at);
        for (int32_t x = 0; x < width; x++)
            own[x] |= (uint32_t)((states[x] & ~XA_ON_EDGE) == XA_FLOODED) - 1;
        char* row = xa_row_of(&job->result, at);
        for (xa_run run = xa_runs_of(&sources, at); xa_next_run(&run);)
            xa_fill_run(row, size, &run,
                        run.id == UINT32_MAX
                            ? 0
                            : xa_id_at(&job->markers, xa_voxel_at(&sources, (uint32_t)run.id)));
    }
}

xa_status xa_cpu_watershed(xa_engine* engine, const xa_flood_job* job)
{
    xa_terrain terrain;
    XA_TRY(xa_make_terrain(engine, job, 1, &terrain));
    xa_flood_terrain(engine, &terrain, flood);
    xa_run_bands(engine, &job->heights, paint_band, &terrain);
    return XA_OK;
}
