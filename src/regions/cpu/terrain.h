// What the watershed and peaks share on the CPU: the heights as levels, a state for each pixel, and
// the floods that start from the *seeds* among them.
//
// Floods never pass between the items, nor between the islands of a mask. So these are gathered
// into *districts*, each flooded by one thread with a queue of its own. Small districts also stay
// in the cache, which a flood of the whole image, jumping about in the order of the heights, does
// not.
//
// Pixels are indexed in raster order through all items.
#ifndef XA_REGIONS_CPU_TERRAIN_H
#define XA_REGIONS_CPU_TERRAIN_H

#include "regions/cpu/crew.h"
#include "regions/cpu/queue.h"
#include "regions/maths/levels.h"
#include "regions/maths/neighbours.h"

// A pixel's state is one of these, plus XA_ON_EDGE if some of its neighbours lie outside the image.
enum {
    XA_ON_EDGE = 1,
    XA_OUTSIDE = 2, // of the mask
    XA_FLOODED = 4,
    XA_SUMMIT = 6,
    XA_CLAIMED = 8, // plus twice the index of the step that reached it
    XA_SEED = 252,
    XA_DRY = 254
};

typedef struct xa_terrain xa_terrain;

// One thread's queue.
typedef struct xa_flooder {
    xa_queue queue;
    xa_supply supply;
} xa_flooder;

// Floods a district from its seeds, and leaves the queue empty again.
typedef void xa_flood(const xa_terrain* terrain, xa_flooder* flooder, xa_bag seeds);

struct xa_terrain {
    const xa_flood_job* job;
    // The steps to a pixel's neighbours, from the last in raster order to the first, and what each
    // adds to its index.
    int step_count, neighbours[XA_NEIGHBOURHOOD - 1];
    int32_t offsets[XA_NEIGHBOURHOOD - 1];

    uint32_t* levels;
    uint8_t* states;
    xa_store store;
    xa_bag* seeds; // by district
    xa_flooder* flooders;
    int32_t districts, *districts_taken;
    int flooder_count;
    xa_flood* flood;
};

// Makes each pixel XA_OUTSIDE, or else XA_SEED if there are no markers or it is one, or else
// XA_DRY. A flood may hold a pixel in `bags_per_pixel` bags at once.
xa_status xa_make_terrain(xa_engine* engine, const xa_flood_job* job, int bags_per_pixel,
                          xa_terrain* terrain);

void xa_flood_terrain(const xa_engine* engine, xa_terrain* terrain, xa_flood* flood);

XA_INLINE int32_t xa_pixel_of(const xa_image* image, xa_voxel at)
{
    return at.item * (int32_t)xa_pixel_count(image) + xa_index_of(image, at);
}

// A bit for each step from a pixel that stays in the image.
uint32_t xa_steps_from_edge(const xa_terrain* terrain, int32_t pixel);

XA_INLINE uint32_t xa_steps_from(const xa_terrain* terrain, int32_t pixel)
{
    return terrain->states[pixel] & XA_ON_EDGE ? xa_steps_from_edge(terrain, pixel) : UINT32_MAX;
}

XA_INLINE void xa_set_state(uint8_t* state, int value)
{
    *state = (uint8_t)(value | (*state & XA_ON_EDGE));
}

#endif
