// Finds a block's runs, and makes each a tree of its own for link.c to unite. stages.h defines the
// terms.
#include "label/cpu/runs.h"

// Strips are linked once they have about this many columns: enough to repay a call, and few enough
// to be in the cache still.
enum { COLUMNS_TO_LINK = 4096 };

typedef struct scanner {
    xa_label_work work; // a copy, so the compiler knows that stores miss it
    row_format format;
    bool by_value, sums_areas;
    const char* background;  // a word's worth of background pixels, or null if there is none
    const char* minus_zeros; // the same of a float's other zero, or null for integers
} scanner;

// Clears the bits of a row's pixels that are -0.
static void drop_minus_zeros(const scanner* s, const char* row, uint64_t* bits)
{
    enum { WORDS = 16, PIXELS = WORDS * XA_WORD_BITS };
    for (int32_t word = 0; word < s->work.words; word += WORDS) {
        const int32_t x = word * XA_WORD_BITS, count = xa_min(PIXELS, s->work.width - x);
        uint64_t equal[WORDS] = {0};
        compare_pixels(&s->format, row + x * s->format.step, s->minus_zeros, false, count, equal);
        for (int32_t i = 0; i < xa_min(WORDS, s->work.words - word); i++)
            bits[word + i] &= ~equal[i];
    }
}

// The row past the last, which completes a strip, is empty.
XA_INLINE void find_foreground(const scanner* s, xa_strip strip, xa_voxel at)
{
    const int32_t words = s->work.words;
    for (uint64_t* bits = strip.top; bits <= strip.bottom; bits += words, at.y++) {
        if (at.y == s->work.height || !s->background) {
            memset(bits, at.y == s->work.height ? 0 : UINT8_MAX, sizeof *bits * (size_t)words);
        } else {
            compare_pixels(&s->format, xa_grid_at(&s->work.image, at), s->background, false,
                           s->work.width, bits);
            for (int32_t i = 0; i < words; i++)
                bits[i] = ~bits[i];
            if (s->minus_zeros)
                drop_minus_zeros(s, xa_grid_at(&s->work.image, at), bits);
        }
        bits[words - 1] &= xa_inside_word(s->work.width, words - 1);
    }
}

XA_INLINE void find_starts(const scanner* s, xa_strip strip, xa_voxel origin)
{
    if (s->by_value) { // for now, `starts` holds the pixels that equal the next
        const char* row = xa_grid_at(&s->work.image, origin);
        strip.starts[s->work.words - 1] = 0;
        compare_pixels(&s->format, row, row + s->format.step, true, s->work.width - 1,
                       strip.starts);
    }
    uint64_t before = 0;
    for (int32_t i = 0; i < s->work.words; i++) {
        const uint64_t occupied = strip.top[i] | strip.bottom[i];
        const uint64_t leads_on = s->by_value ? strip.starts[i] : occupied;
        strip.starts[i] = occupied & ~(leads_on << 1 | before >> (XA_WORD_BITS - 1));
        before = leads_on;
    }
}

// Makes each run a root that holds its first pixel, and returns the next free node.
XA_INLINE uint32_t plant_first_pixels(const scanner* s, xa_strip strip, xa_voxel origin)
{
    const uint32_t to_bottom = (uint32_t)s->work.width;
    uint32_t node = strip.nodes.first, root = xa_root_at(&s->work, origin);
    bool pending = false;
    for (int32_t i = 0; i < s->work.words; i++, root += XA_WORD_BITS) {
        const run_cursor runs = {strip.starts[i], node - 1};
        const uint64_t top = strip.top[i];
        for (uint64_t rest = runs.starts; rest; rest &= rest - 1) {
            const int32_t x = xa_lowest_bit64(rest);
            s->work.entries[node++] = root + x + (top >> x & 1 ? 0 : to_bottom);
        }
        // If a run starts in the bottom row but reaches the top one later, its first pixel is
        // there.
        uint64_t rises = first_marks(top, runs.starts, &pending) & ~runs.starts;
        for (; rises; rises &= rises - 1)
            s->work.entries[node_at(runs, rises)] = root + xa_lowest_bit64(rises);
    }
    return node;
}

// Makes each run a root that holds its area, and returns the next free node. Strips are single
// rows.
XA_INLINE uint32_t plant_areas(const scanner* s, xa_strip strip)
{
    const uint64_t *row = strip.top, *starts = strip.starts;
    uint32_t node = strip.nodes.first;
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

// Gives a strip's runs the nodes from `node` on, and returns the first node of the strip below.
XA_INLINE uint32_t scan_strip(const scanner* s, int32_t index, xa_voxel origin, uint32_t node)
{
    xa_strip_buffer buffer;
    xa_strip strip = xa_blank_strip(&s->work, index, &buffer);
    find_foreground(s, strip, origin);
    find_starts(s, strip, origin);
    strip.nodes.first = node;
    strip.nodes.end = s->sums_areas ? plant_areas(s, strip) : plant_first_pixels(s, strip, origin);
    if (!xa_is_narrow(&s->work)) {
        s->work.strip_nodes[index] = strip.nodes;
        return strip.nodes.end;
    }
    uint8_t* bytes = xa_narrow_bits(&s->work, index);
    bytes[0] = (uint8_t)*strip.starts;
    bytes[1] = (uint8_t)*strip.top;
    bytes[s->work.strip_height] = (uint8_t)*strip.bottom;
    return xa_home_node(&s->work, index + 1);
}

XA_VECTORISED(void, xa_label_scan_block, (void* shared, int index), (shared, index))
{
    const xa_label_work* work = shared;
    const xa_label_job* job = work->job;
    uint32_t background[XA_WORD_BITS], minus_zeros[XA_WORD_BITS];
    const scanner s = {*work,
                       format_of(work),
                       job->by_value,
                       job->filters,
                       job->has_background ? (const char*)background : NULL,
                       job->image.type == XA_F32 ? (const char*)minus_zeros : NULL};
    const int32_t size = s.format.pixel_size;
    for (int i = 0; i < XA_WORD_BITS; i++) {
        background[i] = job->background * (size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1);
        minus_zeros[i] = ~xa_telling_bits(job);
    }

    const xa_label_block block = xa_block_at(work, index);
    const int32_t at_once = xa_divide_up(COLUMNS_TO_LINK, work->width);
    for (int32_t z = block.first_slice; z < block.end_slice; z++) {
        const int32_t above = z * s.work.slice_strips;
        uint32_t node = xa_home_node(work, above + block.first_strip);
        for (int32_t strip = block.first_strip; strip < block.end_strip;) {
            const xa_label_block part = {strip, xa_min(strip + at_once, block.end_strip), z, z + 1};
            for (; strip < part.end_strip; strip++)
                node = scan_strip(&s, above + strip,
                                  (xa_voxel){.y = strip * s.work.strip_height, .z = z}, node);
            xa_label_link(work, &part, &block, true);
        }
    }
}
