// Turns the labels of runs into the labels of pixels.
#include "label/cpu/stages.h"

enum {
    // An output of this many pixels will not stay in the cache, so it is written with streaming
    // stores, which do not read each cache line in first. Shorter rows have too few whole lines.
    STREAMING_PIXELS = 1 << 21,
    STREAMING_WIDTH = 256,
    // Longer rows are written in parts, so that the buffers have a fixed size.
    PART_WORDS = 64,
    PART_PIXELS = PART_WORDS * XA_WORD_BITS,
    VECTOR_LABELS = 8, // how far a vector load may reach past the last run's label
};

// Writes each pixel of a row: its run's label, or 0 for the background. `runs[0]` is the label
// that the row begins with, and each bit of `starts` moves on to the next label.
typedef void row_expander(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                          const uint32_t* runs, uint32_t* pixels);

// The first `count` pixels of one word.
XA_INLINE void expand_word(uint64_t starts, uint64_t foreground, int32_t count,
                           const uint32_t* runs, uint32_t* pixels)
{
    for (int32_t x = 0; x < count; x++) {
        runs += starts >> x & 1;
        pixels[x] = *runs & -(uint32_t)(foreground >> x & 1);
    }
}

static void expand_row(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                       const uint32_t* runs, uint32_t* pixels)
{
    for (int32_t i = 0; i < words; i++, pixels += XA_WORD_BITS) {
        if (foreground[i])
            expand_word(starts[i], foreground[i], XA_WORD_BITS, runs, pixels);
        else
            memset(pixels, 0, sizeof *pixels * XA_WORD_BITS);
        runs += xa_count_bits64(starts[i]);
    }
}

#ifdef XA_X86_VECTORS
// run_steps[s] is for eight pixels whose start bits are s. Its byte i counts the starts in pixels
// 1 … i, which is how many runs pixel i lies past pixel 0. SPREAD moves bit i of s to the lowest
// bit of byte i, for i from 1 on, and the product in STEPS is a prefix sum of those bytes.
#define SPREAD(s) ((((s)*0x0101010101010101u & 0x8040201008040200u) + 0x7f7f7f7f7f7f7f7fu) >> 7)
#define STEPS(s) ((SPREAD((uint64_t)(s)) & 0x0101010101010101u) * 0x0101010101010101u)
#define STEPS_4(s) STEPS(s), STEPS((s) + 1), STEPS((s) + 2), STEPS((s) + 3)
#define STEPS_16(s) STEPS_4(s), STEPS_4((s) + 4), STEPS_4((s) + 8), STEPS_4((s) + 12)
#define STEPS_64(s) STEPS_16(s), STEPS_16((s) + 16), STEPS_16((s) + 32), STEPS_16((s) + 48)
static const uint64_t run_steps[256] = {STEPS_64(0), STEPS_64(64), STEPS_64(128), STEPS_64(192)};

// Eight pixels lie in at most eight runs, so one permutation of their labels places them all.
XA_NEEDS_AVX2 static void expand_row_avx2(const uint64_t* starts, const uint64_t* foreground,
                                          int32_t words, const uint32_t* runs, uint32_t* pixels)
{
    const __m256i lane_bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    __m256i* out = (__m256i*)pixels;
    for (int32_t i = 0; i < words; i++, out += 8) {
        if (!foreground[i] || (foreground[i] == UINT64_MAX && starts[i] <= 1)) {
            runs += xa_count_bits64(starts[i]);
            const __m256i label = _mm256_set1_epi32((int)(*runs & foreground[i]));
            for (int part = 0; part < 8; part++)
                _mm256_storeu_si256(out + part, label);
            continue;
        }
        for (int part = 0; part < 8; part++) {
            const uint8_t begun = ((const uint8_t*)&starts[i])[part];
            const __m256i shown = _mm256_set1_epi8(((const char*)&foreground[i])[part]);
            const __m256i labels = _mm256_permutevar8x32_epi32(
                _mm256_loadu_si256((const __m256i*)(runs + (begun & 1))),
                _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)&run_steps[begun])));
            _mm256_storeu_si256(out + part,
                                _mm256_sign_epi32(labels, _mm256_and_si256(shown, lane_bits)));
            runs += xa_count_bits64(begun);
        }
    }
}
#endif

static row_expander* choose_expander(void)
{
#ifdef XA_X86_VECTORS
    if (xa_has_avx2())
        return expand_row_avx2;
#endif
    return expand_row;
}

typedef struct writer {
    xa_label_work work; // a copy, so the compiler knows that stores miss it
    row_expander* expand;
    bool is_16_bit, streams;
    bool is_plain;    // whether the labels have 32 bits and no gaps
    bool is_direct;   // whether they need no buffer
    uint32_t* pixels; // a buffer for a part of a row
} writer;

XA_INLINE writer make_writer(const xa_label_work* work, uint32_t* pixels)
{
    const xa_image* labels = &work->job->labels;
    writer w = {*work, choose_expander(), .is_16_bit = labels->type == XA_U16};
    w.pixels = pixels;
    w.is_plain = !w.is_16_bit && work->labels.step == sizeof *pixels;
    w.streams = w.is_plain && work->width >= STREAMING_WIDTH &&
                xa_pixels_in_all(labels) >= STREAMING_PIXELS;
    w.is_direct =
        w.is_plain && !w.streams && (xa_is_narrow(work) || work->width % XA_WORD_BITS == 0);
    return w;
}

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

// Writes the part's row that has this foreground, from `row` on.
XA_INLINE void write_row(const writer* w, xa_strip_part part, const uint64_t* foreground, char* row)
{
    uint32_t* pixels = w->is_direct ? (uint32_t*)row : w->pixels;
    const int32_t count = xa_min(w->work.width - part.origin.x, PART_PIXELS);
    if (count <= XA_NARROW_WIDTH)
        expand_word(*part.starts, *foreground, count, part.run_labels, pixels);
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

XA_VECTORISED static void vectorised_write_band(const xa_label_work* shared, int index)
{
    uint32_t run_labels[1 + PART_PIXELS + VECTOR_LABELS];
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

void xa_label_write_band(void* shared, int index)
{
    vectorised_write_band(shared, index);
}
