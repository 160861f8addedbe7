// Unites the runs that touch: within each block, and then across the seams between blocks.
// stages.h defines the terms. Of two roots, the one whose first pixel comes first wins.
//
// A strip has up to four earlier neighbours. Seen along x, they are:
//
//              slice z - 1    slice z
//     y - 1    front_up       up
//     y        front          own
//     y + 1    front_down
//
// With 6 neighbours only `up` and `front` count. A word of *contacts* between two strips has a bit
// for each column x where the runs that started last, by x, touch. A contact is *implied*, and
// needs no union, if its runs are also joined through a third strip by contacts that come earlier:
// those between the neighbours, or the own strip's in the order up, front, the rest. It does not
// matter whether those are united before it or at a seam afterwards.
#include "label/cpu/runs.h"

typedef struct linker {
    uint32_t* entries;
    row_format format;
    bool by_value, diagonal, corners, sums_areas;
    bool hangs; // whether a run's first link can skip the search for roots
} linker;

// A strip, as far as it has been read.
typedef struct reader {
    xa_strip strip;
    const char* pixels;
    run_cursor runs;
} reader;

// Where a neighbour is missing or out of bounds, its reader is not used.
typedef struct neighbourhood {
    reader own, up, front, front_up, front_down;
    bool has_up, has_down;
} neighbourhood;

// Most nodes are a root or the child of one, so the first step is taken without a branch.
XA_INLINE uint32_t find(uint32_t* entries, uint32_t node)
{
    uint32_t parent = entries[node] & XA_ROOT ? node : entries[node];
    while (!(entries[parent] & XA_ROOT)) {
        const uint32_t grandparent = entries[node] = entries[parent];
        node = parent;
        parent = grandparent;
    }
    return parent;
}

XA_INLINE void unite(const linker* k, uint32_t one, uint32_t other)
{
    uint32_t* entries = k->entries;
    const uint32_t a = find(entries, one), b = find(entries, other);
    if (a == b)
        return;
    const bool a_wins = k->sums_areas ? a < b : entries[a] < entries[b];
    const uint32_t winner = a_wins ? a : b, loser = a_wins ? b : a;
    if (k->sums_areas)
        entries[winner] += entries[loser] - XA_ROOT;
    entries[loser] = winner;
}

XA_INLINE void unite_at(const linker* k, uint64_t places, run_cursor own, run_cursor other)
{
    for (; places; places &= places - 1)
        unite(k, node_at(own, places), node_at(other, places));
}

// One contact for each pair of runs: the first since either began. By value that is where it began.
XA_INLINE uint64_t first_contacts(const linker* k, uint64_t contacts, uint64_t starts)
{
    return k->by_value ? contacts & starts : first_marks_in_word(contacts, starts | 1);
}

XA_INLINE void link_up(const linker* k, uint64_t contacts, run_cursor own, run_cursor up)
{
    if (!contacts)
        return;
    uint64_t links = first_contacts(k, contacts, own.starts | up.starts);
    if (k->hangs) {
        // At its first link, a run is still a tree of its own, and any run above has an earlier
        // first pixel. So it can be hung there directly.
        uint64_t firsts = first_marks_in_word(contacts, own.starts);
        for (links &= ~firsts; firsts; firsts &= firsts - 1) {
            const uint32_t above = node_at(up, firsts), entry = k->entries[above];
            k->entries[node_at(own, firsts)] = entry & XA_ROOT ? above : entry;
        }
    }
    unite_at(k, links, own, up);
}

// Unites each pair of runs in contact, unless it has an implied one. From the pair's first contact,
// this looks for an implied one or else the last column before another run starts.
XA_INLINE void link_across(const linker* k, uint64_t contacts, uint64_t implied, run_cursor own,
                           run_cursor other)
{
    const uint64_t starts = own.starts | other.starts;
    const uint64_t lasts = starts >> 1 | UINT64_C(1) << (XA_WORD_BITS - 1);
    const uint64_t found =
        first_marks_in_word(implied | lasts, first_contacts(k, contacts, starts));
    unite_at(k, found & ~implied, own, other);
}

// The contacts between two rows of a mask. A diagonal one is recorded in the right one of its two
// columns. The other pixel's run is still the last to have started by that column, since a mask's
// runs have gaps between them.
XA_INLINE uint64_t rows_touch(const uint64_t* a, const uint64_t* b, int32_t i, bool diagonally)
{
    return (a[i] & b[i]) |
           (diagonally ? (a[i] & xa_from_left(b, i)) | (xa_from_left(a, i) & b[i]) : 0);
}

// The contacts between a mask's strip and the one at the same y in the slice before.
XA_INLINE uint64_t strips_touch(const linker* k, xa_strip a, xa_strip b, int32_t i)
{
    if (!k->diagonal)
        return a.top[i] & b.top[i];
    return rows_touch(a.top, b.top, i, true) | rows_touch(a.bottom, b.bottom, i, true) |
           rows_touch(a.top, b.bottom, i, k->corners) | rows_touch(a.bottom, b.top, i, k->corners);
}

// Links word i of a mask to the slice before. `to_up` are its contacts with the strip above.
XA_INLINE void link_mask_across(const linker* k, const neighbourhood* n, int32_t i, uint64_t to_up)
{
    const xa_strip own = n->own.strip, front = n->front.strip;
    const uint64_t to_front = strips_touch(k, own, front, i);
    uint64_t implied = 0;
    if (n->has_up) {
        const xa_strip up = n->up.strip, front_up = n->front_up.strip;
        const uint64_t by_up = to_up & strips_touch(k, up, front_up, i);
        const uint64_t in_front = rows_touch(front.top, front_up.bottom, i, k->diagonal);
        implied = by_up & in_front;
        if (k->diagonal) {
            implied |= to_up & rows_touch(up.bottom, front.top, i, k->corners);
            link_across(k, rows_touch(own.top, front_up.bottom, i, k->corners),
                        by_up | (to_front & in_front), n->own.runs, n->front_up.runs);
        }
    }
    link_across(k, to_front, implied, n->own.runs, n->front.runs);
    if (n->has_down) {
        const uint64_t* down = n->front_down.strip.top;
        link_across(k, rows_touch(own.bottom, down, i, k->corners),
                    to_front & rows_touch(front.bottom, down, i, true), n->own.runs,
                    n->front_down.runs);
    }
}

// A bit for each column x of word i, set if row[x] equals other[x - shift]. The shift is 0 or 1.
XA_INLINE uint64_t equal_in_word(const linker* k, const char* row, const char* other, int32_t i,
                                 int32_t shift)
{
    const int32_t skipped = i == 0 ? shift : 0, x = i * XA_WORD_BITS + skipped;
    uint64_t bits = 0;
    compare_pixels(&k->format, row + x * k->format.step, other + (x - shift) * k->format.step, true,
                   xa_min(k->format.width - x, XA_WORD_BITS - skipped), &bits);
    return bits << skipped;
}

// The contacts by value between pixels of the same column.
XA_INLINE uint64_t values_touch(const linker* k, const reader* a, const reader* b, int32_t i)
{
    const uint64_t both = a->strip.top[i] & b->strip.top[i];
    return both ? both & equal_in_word(k, a->pixels, b->pixels, i, 0) : 0;
}

// Unites, by value, a run of `right` that starts in one of `columns` with a run of `left` that ends
// just before. Any other diagonal contact repeats one within a column.
XA_INLINE void link_ends(const linker* k, const reader* left, const reader* right, int32_t i,
                         uint64_t columns)
{
    const uint64_t* row = left->strip.top;
    columns &= right->runs.starts & xa_from_left(row, i) & (left->runs.starts | ~row[i]);
    if (!columns)
        return;
    // With the starts shifted, node_at(x) gives the run at column x - 1.
    unite_at(k, columns & equal_in_word(k, right->pixels, left->pixels, i, 1), right->runs,
             (run_cursor){left->runs.starts << 1, left->runs.node});
}

// Links the diagonal contacts by value. Those of the own pixels in `settled` are implied.
XA_INLINE void link_diagonals(const linker* k, const reader* own, const reader* other, int32_t i,
                              uint64_t contacts, uint64_t settled)
{
    link_ends(k, other, own, i, ~(contacts | settled));
    link_ends(k, own, other, i, ~(contacts | settled << 1));
}

// Links to `front_up` or `front_down`. `settled` are the pixels that equal one between the two.
XA_INLINE void link_values_aslant(const linker* k, const reader* own, const reader* other,
                                  int32_t i, uint64_t settled)
{
    const uint64_t unsettled = (own->runs.starts | other->runs.starts) & ~settled;
    const uint64_t contacts = unsettled ? values_touch(k, own, other, i) : 0;
    link_across(k, contacts, contacts & settled, own->runs, other->runs);
    if (k->corners)
        link_diagonals(k, own, other, i, contacts, settled);
}

// Links word i to the slice before, by value. `to_up` are its contacts with the row above.
XA_INLINE void link_values_across(const linker* k, const neighbourhood* n, int32_t i,
                                  uint64_t to_up)
{
    const uint64_t to_front = values_touch(k, &n->own, &n->front, i);
    // With 6 neighbours the way from `up` to `front` leads through `front_up`.
    uint64_t implied = to_up & to_front;
    if (implied && !k->diagonal)
        implied &= values_touch(k, &n->own, &n->front_up, i);
    link_across(k, to_front, implied, n->own.runs, n->front.runs);
    if (!k->diagonal)
        return;
    link_diagonals(k, &n->own, &n->front, i, to_front, k->corners ? to_up : 0);
    if (n->has_up)
        link_values_aslant(k, &n->own, &n->front_up, i, to_up | to_front);
    if (n->has_down)
        link_values_aslant(k, &n->own, &n->front_down, i, to_front);
}

// Links word i to the strip above, and returns their contacts.
XA_INLINE uint64_t link_in_slice(const linker* k, const reader* own, const reader* up, int32_t i)
{
    const uint64_t contacts = k->by_value
                                  ? values_touch(k, own, up, i)
                                  : rows_touch(own->strip.top, up->strip.bottom, i, k->diagonal);
    link_up(k, contacts, own->runs, up->runs);
    if (k->by_value && k->diagonal)
        link_diagonals(k, own, up, i, contacts, 0);
    return contacts;
}

XA_INLINE reader begin_reading(const xa_label_work* work, int32_t strip, int32_t z,
                               xa_strip_buffer* buffer)
{
    const xa_strip found = xa_strip_at(work, z * work->slice_strips + strip, buffer);
    const xa_voxel origin = {.y = strip * work->strip_height, .z = z};
    return (reader){found, xa_grid_at(&work->image, origin), {0, found.nodes.first - 1}};
}

XA_INLINE void read_word(reader* r, int32_t i)
{
    r->runs = (run_cursor){r->strip.starts[i], r->runs.node + xa_count_bits64(r->runs.starts)};
}

// For a strip with no slice before it.
XA_INLINE void link_first_slice(const linker* k, const xa_label_work* work, int32_t strip,
                                int32_t z)
{
    xa_strip_buffer buffers[2];
    reader own = begin_reading(work, strip, z, &buffers[0]);
    reader up = begin_reading(work, strip - 1, z, &buffers[1]);
    for (int32_t i = 0; i < work->words; i++) {
        read_word(&own, i);
        read_word(&up, i);
        if (!k->by_value || own.runs.starts | up.runs.starts)
            link_in_slice(k, &own, &up, i);
    }
}

// Links need foreground in the word or just before it and, by value, a run that starts there.
XA_INLINE bool may_link(const linker* k, const neighbourhood* n, int32_t i)
{
    const uint64_t *top = n->own.strip.top, *bottom = n->own.strip.bottom;
    if (!k->by_value)
        return top[i] | bottom[i] | xa_from_left(top, i) | xa_from_left(bottom, i);
    return (top[i] | xa_from_left(top, i)) &
           (n->own.runs.starts | n->up.runs.starts | n->front.runs.starts |
            n->front_up.runs.starts | n->front_down.runs.starts);
}

XA_INLINE void link_later_slice(const linker* k, const xa_label_work* work, int32_t strip,
                                int32_t z, const xa_label_block* within)
{
    const bool has_up = strip > within->first_strip;
    const bool has_down = k->diagonal && strip + 1 < within->end_strip;
    xa_strip_buffer buffers[5];
    neighbourhood n = {begin_reading(work, strip, z, &buffers[0]),
                       begin_reading(work, strip - has_up, z, &buffers[1]),
                       begin_reading(work, strip, z - 1, &buffers[2]),
                       begin_reading(work, strip - has_up, z - 1, &buffers[3]),
                       begin_reading(work, strip + has_down, z - 1, &buffers[4]),
                       has_up,
                       has_down};
    const xa_node_range nodes = n.own.strip.nodes;
    for (int32_t i = 0; nodes.first < nodes.end && i < work->words; i++) {
        read_word(&n.own, i);
        read_word(&n.up, i);
        read_word(&n.front, i);
        read_word(&n.front_up, i);
        read_word(&n.front_down, i);
        if (!may_link(k, &n, i))
            continue;
        const uint64_t to_up = has_up ? link_in_slice(k, &n.own, &n.up, i) : 0;
        if (k->by_value)
            link_values_across(k, &n, i, to_up);
        else
            link_mask_across(k, &n, i, to_up);
    }
}

// `by_value` is a constant wherever this is inlined, so that each kind gets loops of its own.
XA_INLINE void link_part(const xa_label_work* work, xa_label_block part,
                         const xa_label_block* within, bool is_new, bool by_value)
{
    const xa_label_job* job = work->job;
    const linker k = {work->entries, format_of(work),        by_value, job->diagonal, job->corners,
                      job->filters,  is_new && !job->filters};
    for (int32_t z = part.first_slice; z < part.end_slice; z++)
        for (int32_t strip = part.first_strip; strip < part.end_strip; strip++)
            if (z > within->first_slice)
                link_later_slice(&k, work, strip, z, within);
            else if (strip > within->first_strip)
                link_first_slice(&k, work, strip, z);
}

XA_VECTORISED(void, xa_label_link,
              (const xa_label_work* shared, const xa_label_block* part,
               const xa_label_block* within, bool is_new),
              (shared, part, within, is_new))
{
    const xa_label_work work = *shared; // a copy, so the compiler knows that stores miss it
    if (work.job->by_value)
        link_part(&work, *part, within, is_new, true);
    else
        link_part(&work, *part, within, is_new, false);
}

// Joins two groups of blocks into one. No tree reaches out of its group, so the tasks of a round
// never meet.
void xa_label_join_blocks(void* shared, int index)
{
    const xa_label_work* work = shared;
    const xa_label_block later = xa_block_at(work, (2 * index + 1) * work->seam_spacing);
    if (work->cuts_along_z) {
        const int32_t z = later.first_slice;
        xa_label_link(work, &(xa_label_block){0, work->slice_strips, z, z + 1},
                      &(xa_label_block){0, work->slice_strips, z - 1, z + 1}, false);
    } else {
        // Both sides are linked, as the upper strip has a `front_down` across the seam.
        const xa_label_block sides = {later.first_strip - 1, later.first_strip + 1, 0, work->depth};
        xa_label_link(work, &sides, &sides, false);
    }
}
