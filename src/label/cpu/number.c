// Counts and numbers the components. Afterwards each root holds its label, and other nodes lead
// to their roots, nearly all in one step.
#include "label/cpu/stages.h"

#include "platform/atomics.h"

// The entries from `lowest` to `lowest + span`. One unsigned comparison then tells whether an entry
// is a root and, when filtering, whether its area is in range.
typedef struct kept_range {
    uint32_t lowest, span;
} kept_range;

XA_INLINE kept_range kept_roots(const xa_label_job* job)
{
    return job->filters ? (kept_range){XA_ROOT + (uint32_t)job->min_area,
                                       (uint32_t)(job->max_area - job->min_area)}
                        : (kept_range){XA_ROOT, INT32_MAX};
}

XA_INLINE bool is_in(kept_range range, uint32_t entry)
{
    return entry - range.lowest <= range.span;
}

XA_INLINE uint32_t count_in(kept_range range, const uint32_t* entries, xa_node_range nodes)
{
    uint32_t count = 0;
    for (size_t node = nodes.first; node < nodes.end; node++)
        count += is_in(range, entries[node]);
    return count;
}

// While trees are flattened, a band reads and shortens paths through earlier ones. Any order of
// that is sound, since roots stay as they are and a pointer only ever moves to an ancestor.
XA_INLINE uint32_t load(const uint32_t* entry)
{
    return (uint32_t)xa_atomic_load((const int32_t*)entry);
}

XA_INLINE void store(uint32_t* entry, uint32_t value)
{
    xa_atomic_store((int32_t*)entry, (int32_t)value);
}

// Points nodes at their roots, and counts the roots that are kept. Earlier nodes are done already,
// so two steps nearly always reach the root.
XA_INLINE uint32_t flatten(uint32_t* entries, xa_node_range nodes, kept_range kept)
{
    uint32_t count = 0;
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        const uint32_t entry = load(&entries[node]);
        uint32_t child = xa_step_up(node, entry);
        uint32_t root = xa_step_up(child, load(&entries[child]));
        for (uint32_t next; !((next = load(&entries[root])) & XA_ROOT); child = root, root = next)
            store(&entries[child], next);
        // As a signed number a root's entry is negative, so it stays.
        store(&entries[node], (uint32_t)xa_min((int32_t)entry, (int32_t)root));
        count += is_in(kept, entry);
    }
    return count;
}

XA_VECTORISED(void, xa_label_count_band, (void* shared, int index), (shared, index))
{
    const xa_label_work work = *(const xa_label_work*)shared;
    xa_label_band* band = &work.bands[index];
    const kept_range kept = kept_roots(work.job);
    uint32_t count = 0;
    // Strips whose nodes follow each other are taken together.
    xa_node_range nodes = {0, 0};
    for (int32_t strip = band->first_strip; strip < band->end_strip; strip++) {
        const xa_node_range more = xa_nodes_of(&work, strip);
        if (more.first != nodes.end) {
            count += flatten(work.entries, nodes, kept);
            nodes.first = more.first;
        }
        nodes.end = more.end;
    }
    band->label_count = (int32_t)(count + flatten(work.entries, nodes, kept));
}

// Gives a strip's roots the labels from `label` on, or 0 if they are filtered out, and returns the
// next label. The order is that of their first pixels, so those in the strip's top row come before
// those in its bottom row.
XA_INLINE uint32_t number_roots(const xa_label_work* work, xa_node_range nodes, xa_voxel origin,
                                kept_range kept, uint32_t label)
{
    const bool has_two_rows = work->strip_height == 2;
    const kept_range top_row =
        has_two_rows ? (kept_range){xa_root_at(work, origin), (uint32_t)work->width - 1} : kept;
    uint32_t* entries = work->entries;
    uint32_t next_top = label;
    uint32_t next_bottom = label + (has_two_rows ? count_in(top_row, entries, nodes) : 0);
    for (size_t node = nodes.first; node < nodes.end; node++) {
        const uint32_t entry = entries[node];
        if (!(entry & XA_ROOT))
            continue;
        const bool on_top = is_in(top_row, entry), is_kept = is_in(kept, entry);
        entries[node] = XA_ROOT | (on_top ? next_top : is_kept ? next_bottom : 0);
        next_top += on_top;
        next_bottom += is_kept && !on_top;
    }
    return xa_umax(next_top, next_bottom);
}

// For first-pixel numbering, where a root's label is the pixel index that it holds, plus `offset`.
XA_INLINE void offset_roots(uint32_t* entries, xa_node_range nodes, uint32_t offset)
{
    for (size_t node = nodes.first; node < nodes.end; node++)
        entries[node] += entries[node] & XA_ROOT ? offset : 0;
}

XA_VECTORISED(void, xa_label_number_band, (void* shared, int index), (shared, index))
{
    const xa_label_work work = *(const xa_label_work*)shared;
    const xa_label_band band = work.bands[index];
    const kept_range kept = kept_roots(work.job);
    uint32_t label = (uint32_t)band.first_label;
    xa_voxel origin = xa_origin_of(&work, band.first_strip);
    for (int32_t strip = band.first_strip; strip < band.end_strip; strip++) {
        const xa_node_range nodes = xa_nodes_of(&work, strip);
        if (work.job->consecutive)
            label = number_roots(&work, nodes, origin, kept, label);
        else
            offset_roots(work.entries, nodes, work.job->first_pixel_base);
        origin = xa_next_origin(&work, origin);
    }
}
