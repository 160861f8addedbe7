// Renumbering and relabelling on the CPU, with one lookup in a hash table for each run.
#include "platform/atomics.h"
#include "regions/cpu/crew.h"
#include "regions/cpu/id_table.h"
#include "regions/cpu/runs.h"
#include "regions/cpu/steps.h"

#include <stdlib.h>

enum {
    PIXELS_PER_ID = 256, // the first guess at how many ids there are
    GROWTH = 8,
    // Every thread may add one id after the table is half full, and must find a free slot.
    FEWEST_IDS = 2 * XA_MAX_THREADS
};

typedef struct lookup {
    const xa_image *labels, *result;
    xa_id_table table;
    uint64_t background; // what 0 becomes
} lookup;

typedef struct census {
    xa_id_table table;
    uint64_t* sorted;
    int32_t count;
} census;

typedef struct renumbering {
    const xa_renumber_job* job;
    census* teams;
    int32_t room; // the ids that a team's census can take
    int32_t has_overflowed;
} renumbering;

static XA_VECTORISED(void, paint_band, (const void* work, xa_band band), (work, band))
{
    const lookup l = *(const lookup*)work;
    const int32_t size = xa_id_size(l.result->type);
    XA_FOR_EACH_ROW (at, l.labels, band) {
        char* row = xa_row_of(l.result, at);
        for (xa_run run = xa_runs_of(l.labels, at); xa_next_run(&run);)
            xa_fill_run(row, size, &run,
                        run.id ? xa_find_slot(l.table, run.id)->value : l.background);
    }
}

xa_status xa_cpu_relabel(xa_engine* engine, const xa_relabel_job* job)
{
    const int64_t slots = xa_slots_for(job->old_ids.height);
    xa_arena arena = {0};
    xa_take_id_table(&arena, slots);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lookup l = {&job->labels, &job->result, xa_take_id_table(&arena, slots), 0};
    xa_clear_id_table(l.table);
    for (int32_t row = 0; row < job->old_ids.height; row++) {
        const uint64_t old_id = xa_id_at(&job->old_ids, xa_list_place(0, row));
        const uint64_t new_id = xa_id_at(&job->new_ids, xa_list_place(0, row));
        if (old_id)
            xa_set_value_of_id(l.table, old_id, new_id);
        else
            l.background = new_id;
    }
    xa_run_bands(engine, &job->labels, paint_band, &l);
    return XA_OK;
}

// Returns whether the id is new.
XA_INLINE bool enter(xa_id_table table, uint64_t id)
{
    for (uint64_t slot = id & table.mask;; slot = xa_next_slot(table, id, slot)) {
        uint64_t found = xa_atomic_peek64(&table.slots[slot].id);
        if (!found)
            found = xa_atomic_replace64(&table.slots[slot].id, 0, id);
        if (!found || found == id)
            return !found;
    }
}

static XA_VECTORISED(void, count_band, (void* shared, int index), (shared, index))
{
    const xa_shift* shift = shared;
    renumbering* all = shift->work;
    census* own = &all->teams[shift->team];
    const xa_id_table table = own->table;
    xa_band band = xa_shift_band(shift, index);
    XA_FOR_EACH_ROW (at, shift->image, band)
        for (xa_run run = xa_runs_of(shift->image, at); xa_next_run(&run);)
            if (run.id && enter(table, run.id) && xa_atomic_add32(&own->count, 1) >= all->room) {
                xa_atomic_store(&all->has_overflowed, true);
                return;
            }
}

static void sort_ids(const census* own)
{
    bool is_sorted = true;
    for (uint64_t slot = 0, count = 0; count < (uint64_t)own->count; slot++) {
        const uint64_t id = own->table.slots[slot].id;
        own->sorted[count] = id;
        count += id != 0;
        is_sorted &= id == slot || !id;
    }
    if (!is_sorted)
        qsort(own->sorted, (size_t)own->count, sizeof *own->sorted, xa_compare_ids);
}

static void number_band(void* shared, int index)
{
    const xa_shift* shift = shared;
    const renumbering* all = shift->work;
    paint_band(&(lookup){shift->image, &all->job->numbers, all->teams[shift->team].table, 0},
               xa_shift_band(shift, index));
}

static void renumber_item(xa_shift* shift)
{
    const renumbering* all = shift->work;
    const xa_renumber_job* job = all->job;
    census* own = &all->teams[shift->team];
    if (xa_atomic_load(&all->has_overflowed))
        return;
    xa_clear_id_table(own->table);
    own->count = 0;
    xa_run_shift_bands(shift, count_band);
    if (own->count > all->room)
        return;

    sort_ids(own);
    *xa_count_of(&job->count, shift->item) = (xa_count){own->count, XA_OK};
    for (int32_t row = 0; row < xa_min(own->count, job->ids.height); row++)
        xa_set_id(&job->ids, xa_list_place(shift->item, row), own->sorted[row]);
    if (!job->numbers.data)
        return;
    for (int32_t row = 0; row < own->count; row++)
        xa_set_value_of_id(own->table, own->sorted[row], (uint64_t)row + 1);
    xa_run_shift_bands(shift, number_band);
}

static census* lay_out(xa_arena* arena, int teams, int32_t room)
{
    census* all = XA_TAKE(arena, census, teams);
    for (int team = 0; team < teams; team++) {
        census own = {.table = xa_take_id_table(arena, xa_slots_for(room))};
        own.sorted = XA_TAKE(arena, uint64_t, room);
        if (all)
            all[team] = own;
    }
    return all;
}

// The number of ids is not known beforehand. A table that proves too small is given up as soon as
// it is full, so the attempts before the last cost little.
xa_status xa_cpu_renumber(xa_engine* engine, const xa_renumber_job* job)
{
    const xa_crew crew = xa_plan_crew(engine, &job->labels);
    const int64_t pixels = xa_pixel_count(&job->labels);
    for (int64_t ids = xa_slots_for(pixels / PIXELS_PER_ID + FEWEST_IDS) / 2;; ids *= GROWTH) {
        renumbering all = {.job = job, .room = (int32_t)(ids < pixels ? ids : pixels)};
        xa_arena arena = {0};
        lay_out(&arena, crew.teams, all.room);
        XA_TRY(xa_reserve_scratch(engine, &arena));
        all.teams = lay_out(&arena, crew.teams, all.room);
        xa_run_shifts(&crew, &job->labels, renumber_item, &all);
        if (!all.has_overflowed)
            return XA_OK;
    }
}
