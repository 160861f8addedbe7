// How the steps share images out among threads.
//
// A *band* is some consecutive rows, counted through the slices and the items. A step that needs no
// scratch for an item cuts the whole batch into bands. Any other has a *crew*: either several
// *teams* that each take whole items in turn, or one that cuts each item into bands.
#ifndef XA_REGIONS_CPU_CREW_H
#define XA_REGIONS_CPU_CREW_H

#include "core/backend.h"
#include "platform/threads.h"

typedef struct xa_band {
    xa_voxel first; // the start of a row
    int32_t rows;
} xa_band;

// Band `index` of `bands`, in `items` items from `first_item`.
xa_band xa_band_of(const xa_image* image, int32_t first_item, int32_t items, int bands, int index);

XA_INLINE xa_voxel xa_next_row(const xa_image* image, xa_voxel at)
{
    if (++at.y == image->height)
        at = (xa_voxel){.z = at.z + 1, .item = at.item};
    return at.z < xa_slices(image) ? at : (xa_voxel){.item = at.item + 1};
}

// NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared cannot be parenthesised
#define XA_FOR_EACH_ROW(at, image, band)                                                           \
    for (xa_voxel at = (band).first; (band).rows-- > 0; at = xa_next_row(image, at))
// NOLINTEND(bugprone-macro-parentheses)

typedef void xa_band_task(const void* work, xa_band band);

// Runs `task` on bands that cover all the items.
void xa_run_bands(const xa_engine* engine, const xa_image* image, xa_band_task* task,
                  const void* work);

typedef struct xa_crew {
    const xa_context_options* options;
    int teams, bands; // at least one of them is 1
} xa_crew;

xa_crew xa_plan_crew(const xa_engine* engine, const xa_image* image);

// A team at work on an item. The team's own scratch is its element of an array.
typedef struct xa_shift {
    void* work;
    const xa_crew* crew;
    const xa_image* image;
    int team;
    int32_t item;
} xa_shift;

// Runs `task` for each item, on the thread of the team that takes it.
void xa_run_shifts(const xa_crew* crew, const xa_image* image, void (*task)(xa_shift* shift),
                   void* work);

// Within such a task, runs `task(shift, index)` for each band of the item.
static inline void xa_run_shift_bands(xa_shift* shift, xa_task task)
{
    xa_run_tasks(shift->crew->options, shift->crew->bands, task, shift);
}

static inline xa_band xa_shift_band(const xa_shift* shift, int index)
{
    return xa_band_of(shift->image, shift->item, 1, shift->crew->bands, index);
}

#endif
