// Counts and numbers the components. Afterwards each root holds its label, and every other node
// holds either its root's label or, if the root is in an earlier band, a pointer into such a band.
#include "label/cpu/stages.h"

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

XA_VECTORISED static void vectorised_count_band(void* shared, int index)
{
    const xa_label_work* work = shared;
    xa_label_band* band = &work->bands[index];
    band->label_count = (int32_t)count_in(kept_roots(work->job), work->entries, band->nodes);
}

void xa_label_count_band(void* shared, int index)
{
    vectorised_count_band(shared, index);
}

// Gives a strip's roots the labels from `label` on, or 0 if they are filtered out, and returns the
// next label. The order is that of their first pixels, so those in the strip's top row come before
// those in its bottom row.
XA_INLINE uint32_t number_roots(const xa_label_work* work, int32_t strip, uint32_t label)
{
    const xa_node_range nodes = work->strip_nodes[strip];
    const uint32_t width = (uint32_t)work->job->image.width;
    const kept_range top_row = work->strip_height == 1
                                   ? kept_roots(work->job)
                                   : (kept_range){XA_ROOT + 2 * (uint32_t)strip * width, width - 1};
    const kept_range kept = kept_roots(work->job);
    uint32_t* entries = work->entries;
    uint32_t next_top = label, next_bottom = label + count_in(top_row, entries, nodes);
    for (size_t node = nodes.first; node < nodes.end; node++) {
        const uint32_t entry = entries[node];
        if (!(entry & XA_ROOT))
            continue;
        const bool on_top = is_in(top_row, entry), is_kept = is_in(kept, entry);
        entries[node] = XA_ROOT | (on_top ? next_top : is_kept ? next_bottom : 0);
        next_top += on_top;
        next_bottom += is_kept && !on_top;
    }
    return next_bottom;
}

// For first-pixel numbering, where a root's label is the pixel index that it holds, plus `offset`.
XA_INLINE void offset_roots(uint32_t* entries, xa_node_range nodes, uint32_t offset)
{
    for (size_t node = nodes.first; node < nodes.end; node++)
        entries[node] += entries[node] & XA_ROOT ? offset : 0;
}

// Replaces each pointer within the band by the entry that it leads to: a label, or a pointer out of
// the band. Earlier nodes are done already, so one step is enough unless the parent lies further
// right in the same strip.
XA_INLINE void inherit(uint32_t* entries, xa_node_range nodes, xa_node_range band)
{
    const uint32_t size = band.end - band.first;
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        uint32_t entry = entries[entries[node] - band.first < size ? entries[node] : node];
        while (entry - band.first < size)
            entry = entries[entry];
        entries[node] = entry;
    }
}

XA_VECTORISED static void vectorised_number_band(void* shared, int index)
{
    const xa_label_work* work = shared;
    const xa_label_band* band = &work->bands[index];
    uint32_t label = (uint32_t)band->first_label;
    for (int32_t strip = band->first_strip; strip < band->end_strip; strip++) {
        if (work->job->consecutive)
            label = number_roots(work, strip, label);
        else
            offset_roots(work->entries, work->strip_nodes[strip], work->job->first_pixel_base);
        inherit(work->entries, work->strip_nodes[strip], band->nodes);
    }
}

void xa_label_number_band(void* shared, int index)
{
    vectorised_number_band(shared, index);
}
