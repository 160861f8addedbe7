// Renumbering and relabelling, by sorting and binary search.
#include "regions/reference/steps.h"

#include <stdlib.h>

// Sorts ids, drops 0 and the repeats, and returns how many are left.
static size_t sort_distinct(uint64_t* ids, size_t count)
{
    qsort(ids, count, sizeof *ids, xa_compare_ids);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (ids[i] != (kept ? ids[kept - 1] : 0))
            ids[kept++] = ids[i];
    return kept;
}

// An id's place in such a list, from 1, or 0 if it is not there.
static size_t place_of(uint64_t id, const uint64_t* ids, size_t count)
{
    const uint64_t* found = bsearch(&id, ids, count, sizeof id, xa_compare_ids);
    return found ? (size_t)(found - ids) + 1 : 0;
}

xa_status xa_reference_renumber(xa_engine* engine, const xa_renumber_job* job)
{
    const xa_image* labels = &job->labels;
    const size_t pixels = (size_t)xa_pixel_count(labels);
    XA_TRY(xa_reserve(engine, &engine->scratch, sizeof(uint64_t) * pixels));
    uint64_t* ids = engine->scratch.data;
    for (int32_t item = 0; item < xa_items(labels); item++) {
        XA_FOR_EACH_VOXEL (at, labels, item)
            ids[xa_index_of(labels, at)] = xa_id_at(labels, at);
        const int32_t count = (int32_t)sort_distinct(ids, pixels);
        *xa_count_of(&job->count, item) = (xa_count){count, XA_OK};
        for (int32_t row = 0; row < xa_min(count, job->ids.height); row++)
            xa_set_id(&job->ids, xa_list_place(item, row), ids[row]);
        if (job->numbers.data)
            XA_FOR_EACH_VOXEL (at, labels, item)
                xa_set_id(&job->numbers, at, place_of(xa_id_at(labels, at), ids, (size_t)count));
    }
    return XA_OK;
}

xa_status xa_reference_relabel(xa_engine* engine, const xa_relabel_job* job)
{
    const int32_t rows = job->old_ids.height;
    XA_TRY(xa_reserve(engine, &engine->scratch, sizeof(uint64_t) * (2 * (size_t)rows + 1)));
    uint64_t *ids = engine->scratch.data, *replacements = ids + rows; // the first is that of 0
    for (int32_t row = 0; row < rows; row++)
        ids[row] = xa_id_at(&job->old_ids, xa_list_place(0, row));
    const size_t count = sort_distinct(ids, (size_t)rows);
    replacements[0] = 0;
    for (int32_t row = 0; row < rows; row++)
        replacements[place_of(xa_id_at(&job->old_ids, xa_list_place(0, row)), ids, count)] =
            xa_id_at(&job->new_ids, xa_list_place(0, row));

    for (int32_t item = 0; item < xa_items(&job->labels); item++)
        XA_FOR_EACH_VOXEL (at, &job->labels, item) {
            const uint64_t id = xa_id_at(&job->labels, at);
            const size_t place = place_of(id, ids, count);
            xa_set_id(&job->result, at, place || !id ? replacements[place] : 0);
        }
    return XA_OK;
}
