// Turns the labels of runs into the labels of pixels.
#include "label/cpu/stages.h"

#include "platform/runs.h"

enum {
    // An output of this many pixels will not stay in the cache, so it is written with streaming
    // stores, which do not read each cache line in first. Shorter rows have too few whole lines.
    STREAMING_PIXELS = 1 << 21,
    STREAMING_WIDTH = 256,
    // Longer rows are written in parts, so that the buffers have a fixed size.
    PART_WORDS = 64,
    PART_PIXELS = PART_WORDS * XA_WORD_BITS,
};

typedef struct writer {
    xa_label_work work; // a copy, so the compiler knows that stores miss it
    xa_row_expander* expand;
    bool is_16_bit, streams;
    bool is_plain;    // whether the labels have 32 bits and no gaps
    bool is_direct;   // whether they need no buffer
    uint32_t* pixels; // a buffer for a part of a row
} writer;

XA_INLINE writer make_writer(const xa_label_work* work, uint32_t* pixels)
{
    const xa_image* labels = &work->job->labels;
    writer w = {*work, xa_choose_expander(), .is_16_bit = labels->type == XA_U16};
    w.pixels = pixels;
    w.is_plain = !w.is_16_bit && work->labels.step == sizeof *pixels;
    w.streams = w.is_plain && work->width >= STREAMING_WIDTH &&
                xa_pixels_in_all(labels) >= STREAMING_PIXELS;
    w.is_direct =
        w.is_plain && !w.streams && (xa_is_narrow(work) || work->width % XA_WORD_BITS == 0);
    return w;
}

// NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): a row's words cover its `count` pixels
XA_INLINE void store_row(const writer* w, char* row, int32_t count)
{
    const uint32_t* pixels = w->pixels;
    const ptrdiff_t step = w->work.labels.step;
    if (w->streams)
        xa_copy_past_cache(row, (const char*)pixels, sizeof *pixels * (size_t)count);
    else if (w->is_plain)
        memcpy(row, pixels, sizeof *pixels * (size_t)count);
    else if (step == sizeof(uint16_t))
        for (int32_t x = 0; x < count; x++)
            ((uint16_t*)row)[x] = (uint16_t)pixels[x];
    else if (w->is_16_bit)
        for (int32_t x = 0; x < count; x++)
            *(uint16_t*)(row + x * step) = (uint16_t)pixels[x];
    else
        for (int32_t x = 0; x < count; x++)
            *(uint32_t*)(row + x * step) = pixels[x];
}
// NOLINTEND(clang-analyzer-core.uninitialized.Assign)

// Writes the part's row that has this foreground, from `row` on.
XA_INLINE void write_row(const writer* w, xa_strip_part part, const uint64_t* foreground, char* row)
{
    uint32_t* pixels = w->is_direct ? (uint32_t*)row : w->pixels;
    const int32_t count = xa_min(w->work.width - part.origin.x, PART_PIXELS);
    if (count <= XA_NARROW_WIDTH)
        xa_expand_word(*part.starts, *foreground, count, part.run_labels, pixels);
    else
        w->expand(part.starts, foreground, part.words, part.run_labels, pixels);
    if (!w->is_direct)
        store_row(w, row, count);
}

XA_INLINE void look_up_runs(const uint32_t* entries, xa_node_range nodes, uint32_t* labels)
{
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        uint32_t entry = entries[xa_step_up(node, entries[node])];
        while (!(entry & XA_ROOT))
            entry = entries[entry];
        *labels++ = entry - XA_ROOT;
    }
}

XA_INLINE uint32_t count_runs(xa_strip_part part)
{
    uint32_t count = 0;
    for (int32_t i = 0; i < part.words; i++)
        count += xa_count_bits64(part.starts[i]);
    return count;
}

// The part of a strip that begins at a word, without its runs' labels.
XA_INLINE xa_strip_part part_at(const xa_label_work* work, xa_strip strip, xa_voxel origin,
                                int32_t word)
{
    const bool has_bottom = work->strip_height == 2 && origin.y + 1 < work->height;
    origin.x = word * XA_WORD_BITS;
    return (xa_strip_part){origin, xa_min(work->words - word, PART_WORDS), strip.starts + word,
                           strip.top + word, .bottom = has_bottom ? strip.bottom + word : NULL};
}

XA_INLINE void write_part(const writer* w, xa_strip_part part)
{
    char* row = xa_grid_at(&w->work.labels, part.origin);
    write_row(w, part, part.top, row);
    if (part.bottom)
        write_row(w, part, part.bottom, row + w->work.labels.stride);
}

XA_VECTORISED(void, xa_label_write_band, (void* shared, int index), (shared, index))
{
    uint32_t run_labels[1 + PART_PIXELS + XA_RUNS_OVERREAD];
    _Alignas(XA_ALIGNMENT) uint32_t pixels[PART_PIXELS];
    const writer w = make_writer(shared, pixels);
    const xa_label_work* work = &w.work;
    xa_label_band* band = &work->bands[index];
    if (work->table_rows)
        xa_label_begin_sums(shared, band);
    xa_voxel origin = xa_origin_of(work, band->first_strip);
    for (int32_t i = band->first_strip; i < band->end_strip; i++) {
        xa_strip_buffer buffer;
        const xa_strip strip = xa_strip_at(work, i, &buffer);
        xa_node_range nodes = strip.nodes;
        run_labels[0] = 0;
        for (int32_t word = 0;; word += PART_WORDS) {
            xa_strip_part part = part_at(work, strip, origin, word);
            const bool is_last = work->words - word <= PART_WORDS;
            nodes.end = is_last ? strip.nodes.end : nodes.first + count_runs(part);
            look_up_runs(work->entries, nodes, run_labels + 1);
            part.run_labels = run_labels;
            write_part(&w, part);
            if (work->table_rows)
                xa_label_sum_part(shared, band, part);
            if (is_last)
                break;
            run_labels[0] = run_labels[nodes.end - nodes.first];
            nodes.first = nodes.end;
        }
        origin = xa_next_origin(work, origin);
    }
    if (w.streams)
        xa_finish_copies_past_cache();
}
