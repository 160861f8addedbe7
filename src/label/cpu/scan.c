// Finds the runs, and unites those that touch: within each band, and then across the seams between
// bands. stages.h defines the terms.
//
// Of two roots, the one whose first pixel comes first wins. So a parent never lies in a later strip
// than its child.
#include "label/cpu/stages.h"

typedef struct scanner {
    xa_label_work work; // this and the next are copies, so the compiler knows that stores miss them
    xa_image image;
    bool by_value, diagonal, sums_areas;
    int32_t pixel_size;
    uint32_t* merged_roots; // at a seam, where to note the next root that loses; else null
} scanner;

// One word of a strip's starts, and the node of the last run to start before it.
typedef struct run_cursor {
    uint64_t starts;
    uint32_t node;
} run_cursor;

XA_INLINE scanner make_scanner(const xa_label_work* work, uint32_t* merged_roots)
{
    const xa_label_job* job = work->job;
    return (scanner){*work,         job->image,   job->by_value,
                     job->diagonal, job->filters, (int32_t)xa_type_size(job->image.type),
                     merged_roots};
}

// The node of the last run that starts at or before the lowest bit of `places`.
XA_INLINE uint32_t node_at(run_cursor runs, uint64_t places)
{
    return runs.node + xa_count_bits64(runs.starts & (places ^ (places - 1)));
}

// For each bit of `starts`, selects the first bit of `marks` at or after it. Adding a start to
// ~marks sends a carry up to the next mark. `pending` takes that carry from word to word.
XA_INLINE uint64_t first_marks(uint64_t marks, uint64_t starts, bool* pending)
{
    const uint64_t sum = ~marks + (starts & ~marks) + *pending;
    *pending = sum < ~marks || (!marks && (*pending || starts));
    return (sum | starts) & marks;
}

XA_INLINE uint64_t first_marks_in_word(uint64_t marks, uint64_t starts)
{
    return first_marks(marks, starts, &(bool){false});
}

XA_INLINE const char* pixels_of(const scanner* s, int32_t y, int32_t word)
{
    return XA_ROW(char, s->image, y) + (ptrdiff_t)word * XA_WORD_BITS * s->pixel_size;
}

XA_INLINE int32_t pixels_in(const scanner* s, int32_t word)
{
    return xa_min(s->image.width - word * XA_WORD_BITS, XA_WORD_BITS);
}

// A bit for each column x of a word, set if pixel (x, y) equals pixel (x - 1, left_y).
XA_INLINE uint64_t equals_left(const scanner* s, int32_t y, int32_t left_y, int32_t word)
{
    const int32_t skipped = word == 0, size = s->pixel_size;
    return xa_equal_pixels(pixels_of(s, y, word) + skipped * size,
                           pixels_of(s, left_y, word) + (skipped - 1) * size,
                           pixels_in(s, word) - skipped, size)
           << skipped;
}

// Stores the foreground bits of row y. `background` is a word's worth of background pixels, or null
// if there is no background. The row past the last, which completes a strip, is empty.
XA_INLINE void read_row(const scanner* s, int32_t y, const char* background)
{
    uint64_t* row = xa_foreground_of(&s->work, y);
    if (y == s->image.height) {
        memset(row, 0, sizeof *row * (size_t)s->work.words);
        return;
    }
    for (int32_t i = 0; i < s->work.words; i++) {
        const uint64_t empty = background ? xa_equal_pixels(pixels_of(s, y, i), background,
                                                            pixels_in(s, i), s->pixel_size)
                                          : 0;
        row[i] = ~empty & xa_inside_word(s->image.width, i);
    }
}

XA_INLINE void find_starts(const scanner* s, int32_t strip)
{
    const int32_t y = strip * s->work.strip_height;
    const uint64_t* top = xa_foreground_of(&s->work, y);
    const uint64_t* bottom = xa_foreground_of(&s->work, y + s->work.strip_height - 1);
    uint64_t* starts = xa_starts_of(&s->work, strip);
    uint64_t before = 0;
    for (int32_t i = 0; i < s->work.words; i++) {
        const uint64_t occupied = top[i] | bottom[i];
        const uint64_t continues =
            s->by_value ? equals_left(s, y, y, i) : occupied << 1 | before >> (XA_WORD_BITS - 1);
        starts[i] = occupied & ~continues;
        before = occupied;
    }
}

// Makes each run a root that holds its first pixel, and returns the next free node.
XA_INLINE uint32_t plant_first_pixels(const scanner* s, int32_t strip, uint32_t node)
{
    const int32_t y = strip * s->work.strip_height;
    const uint64_t *top = xa_foreground_of(&s->work, y), *starts = xa_starts_of(&s->work, strip);
    const uint32_t width = (uint32_t)s->image.width;
    const uint32_t to_bottom = y + 1 < s->image.height ? width * (s->work.strip_height - 1) : 0;
    bool pending = false;
    for (int32_t i = 0; i < s->work.words; i++) {
        const uint32_t origin = XA_ROOT + (uint32_t)y * width + (uint32_t)i * XA_WORD_BITS;
        const run_cursor runs = {starts[i], node - 1};
        for (uint64_t rest = runs.starts; rest; rest &= rest - 1) {
            const int32_t x = xa_lowest_bit64(rest);
            s->work.entries[node++] = origin + x + (top[i] >> x & 1 ? 0 : to_bottom);
        }
        // If a run starts in the bottom row but reaches the top one later, its first pixel is
        // there.
        uint64_t rises = first_marks(top[i], runs.starts, &pending) & ~runs.starts;
        for (; rises; rises &= rises - 1)
            s->work.entries[node_at(runs, rises)] = origin + xa_lowest_bit64(rises);
    }
    return node;
}

// Makes each run a root that holds its area, and returns the next free node. Strips are single
// rows.
XA_INLINE uint32_t plant_areas(const scanner* s, int32_t y, uint32_t node)
{
    const uint64_t *row = xa_foreground_of(&s->work, y), *starts = xa_starts_of(&s->work, y);
    for (int32_t i = 0; i < s->work.words; i++) {
        const uint64_t continued = row[i] & xa_below_lowest(starts[i]);
        if (continued)
            s->work.entries[node - 1] += xa_count_bits64(continued);
        for (uint64_t rest = starts[i]; rest; rest &= rest - 1) {
            const uint64_t run = xa_below_lowest(rest & (rest - 1)) & ~xa_below_lowest(rest);
            s->work.entries[node++] = XA_ROOT + xa_count_bits64(row[i] & run);
        }
    }
    return node;
}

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

XA_INLINE void unite(scanner* s, uint32_t one, uint32_t other)
{
    uint32_t* entries = s->work.entries;
    const uint32_t a = find(entries, one), b = find(entries, other);
    if (a == b)
        return;
    const bool a_wins = s->sums_areas ? a < b : entries[a] < entries[b];
    const uint32_t winner = a_wins ? a : b, loser = a_wins ? b : a;
    if (s->sums_areas)
        entries[winner] += entries[loser] - XA_ROOT;
    entries[loser] = winner;
    if (s->merged_roots)
        *s->merged_roots++ = loser;
}

XA_INLINE void unite_at(scanner* s, uint64_t places, run_cursor lower, run_cursor upper)
{
    for (; places; places &= places - 1)
        unite(s, node_at(lower, places), node_at(upper, places));
}

// Unites the runs that touch in this word. `contacts` has a bit for each column where they do, and
// only the first since either run began is used, so that each pair is united once.
XA_INLINE void link_contacts(scanner* s, uint64_t contacts, run_cursor lower, run_cursor upper)
{
    uint64_t links = first_marks_in_word(contacts, lower.starts | upper.starts | 1);
    if (!s->merged_roots && !s->sums_areas) {
        // At its first link, the lower run is still a tree of its own, and any run above has an
        // earlier first pixel. So it can be hung there directly, with no search for roots.
        uint64_t firsts = first_marks_in_word(contacts, lower.starts);
        for (links &= ~firsts; firsts; firsts &= firsts - 1) {
            const uint32_t above = node_at(upper, firsts), entry = s->work.entries[above];
            s->work.entries[node_at(lower, firsts)] = entry & XA_ROOT ? above : entry;
        }
    }
    unite_at(s, links, lower, upper);
}

// Links one word of a mask's row y to the row above. A diagonal contact is recorded in the right
// one of its two columns. The other pixel's run is still the last to have started by that column,
// since a mask's runs have gaps between them.
XA_INLINE void link_mask_word(scanner* s, int32_t y, int32_t i, run_cursor lower, run_cursor upper)
{
    const uint64_t *row = xa_foreground_of(&s->work, y), *above = row - s->work.words;
    uint64_t contacts = row[i] & above[i];
    if (s->diagonal)
        contacts |= (row[i] & xa_from_left(above, i)) | (xa_from_left(row, i) & above[i]);
    if (contacts)
        link_contacts(s, contacts, lower, upper);
}

// Links one word of row y to the row above, by value. A diagonal contact adds a link only where
// both rows change value in the same column; elsewhere it repeats a vertical one.
XA_INLINE void link_value_word(scanner* s, int32_t y, int32_t i, run_cursor lower, run_cursor upper)
{
    const uint64_t equal =
        xa_equal_pixels(pixels_of(s, y, i), pixels_of(s, y - 1, i), pixels_in(s, i), s->pixel_size);
    link_contacts(s, equal & xa_foreground_of(&s->work, y)[i], lower, upper);
    if (!s->diagonal)
        return;
    // With the starts shifted, node_at(x) gives the run at column x - 1.
    const run_cursor lower_left = {lower.starts << 1, lower.node};
    const run_cursor upper_left = {upper.starts << 1, upper.node};
    unite_at(s, equals_left(s, y, y - 1, i) & lower.starts & ~equal, lower, upper_left);
    unite_at(s, equals_left(s, y - 1, y, i) & upper.starts & ~equal, lower_left, upper);
}

XA_INLINE void link_to_strip_above(scanner* s, int32_t strip)
{
    const int32_t y = strip * s->work.strip_height;
    const uint64_t *starts = xa_starts_of(&s->work, strip), *starts_above = starts - s->work.words;
    run_cursor lower = {0, s->work.strip_nodes[strip].first - 1};
    run_cursor upper = {0, s->work.strip_nodes[strip - 1].first - 1};
    for (int32_t i = 0; i < s->work.words; i++) {
        lower = (run_cursor){starts[i], lower.node + xa_count_bits64(lower.starts)};
        upper = (run_cursor){starts_above[i], upper.node + xa_count_bits64(upper.starts)};
        if (s->by_value)
            link_value_word(s, y, i, lower, upper);
        else
            link_mask_word(s, y, i, lower, upper);
    }
}

XA_VECTORISED static void vectorised_scan_band(void* shared, int index)
{
    scanner s = make_scanner(shared, NULL);
    xa_label_band* band = &s.work.bands[index];
    const uint32_t repeat = s.pixel_size == 1 ? 0x01010101 : s.pixel_size == 2 ? 0x00010001 : 1;
    uint32_t background[XA_WORD_BITS];
    for (int i = 0; i < XA_WORD_BITS; i++)
        background[i] = s.work.job->background * repeat;

    uint32_t node = band->nodes.first = (uint32_t)band->first_strip * (uint32_t)s.work.max_runs;
    for (int32_t strip = band->first_strip; strip < band->end_strip; strip++) {
        for (int32_t row = 0; row < s.work.strip_height; row++)
            read_row(&s, strip * s.work.strip_height + row,
                     s.work.job->has_background ? (const char*)background : NULL);
        find_starts(&s, strip);
        const uint32_t end =
            s.sums_areas ? plant_areas(&s, strip, node) : plant_first_pixels(&s, strip, node);
        s.work.strip_nodes[strip] = (xa_node_range){node, end};
        node = end;
        if (strip > band->first_strip)
            link_to_strip_above(&s, strip);
    }
    band->nodes.end = node;
}

void xa_label_scan_band(void* shared, int index)
{
    vectorised_scan_band(shared, index);
}

XA_VECTORISED static void vectorised_join_bands(const xa_label_work* work)
{
    scanner s = make_scanner(work, work->merged_roots);
    for (int i = 1; i < work->band_count; i++)
        link_to_strip_above(&s, work->bands[i].first_strip);
    // Point each root that lost at a seam straight at its final root. A pointer that leaves a band
    // leads to a root or to one of these, so write.c reaches a label in two steps.
    while (s.merged_roots > work->merged_roots) {
        const uint32_t merged = *--s.merged_roots;
        work->entries[merged] = find(work->entries, merged);
    }
}

void xa_label_join_bands(const xa_label_work* work)
{
    vectorised_join_bands(work);
}
