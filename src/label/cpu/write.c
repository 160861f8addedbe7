// Turns the labels of runs into the labels of pixels.
#include "label/cpu/stages.h"

// An output of this many pixels will not stay in the cache, so it is written with streaming stores,
// which do not read each cache line in first.
enum { STREAMING_PIXELS = 1 << 21 };

// Writes each pixel of a row: its run's label, or 0 for the background. `runs[0]` is a placeholder
// for "before the first run", and each bit of `starts` moves on to the next label.
typedef void row_expander(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                          const uint32_t* runs, uint32_t* pixels);

static void expand_row(const uint64_t* starts, const uint64_t* foreground, int32_t words,
                       const uint32_t* runs, uint32_t* pixels)
{
    memset(pixels, 0, sizeof *pixels * XA_WORD_BITS * (size_t)words);
    for (int32_t i = 0; i < words; i++, pixels += XA_WORD_BITS) {
        if (!foreground[i]) {
            runs += xa_count_bits64(starts[i]);
            continue;
        }
        for (int32_t x = 0; x < XA_WORD_BITS; x++) {
            runs += starts[i] >> x & 1;
            pixels[x] = *runs & -(uint32_t)(foreground[i] >> x & 1);
        }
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
                out[part] = label;
            continue;
        }
        for (int part = 0; part < 8; part++) {
            const uint8_t begun = ((const uint8_t*)&starts[i])[part];
            const __m256i shown = _mm256_set1_epi8(((const char*)&foreground[i])[part]);
            const __m256i labels = _mm256_permutevar8x32_epi32(
                _mm256_loadu_si256((const __m256i*)(runs + (begun & 1))),
                _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i*)&run_steps[begun])));
            out[part] = _mm256_sign_epi32(labels, _mm256_and_si256(shown, lane_bits));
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

XA_INLINE void store_row(const xa_image* labels, int32_t y, const uint32_t* pixels)
{
    const int32_t width = labels->width;
    if (labels->type == XA_U16) {
        uint16_t* row = XA_ROW(uint16_t, *labels, y);
        for (int32_t x = 0; x < width; x++)
            row[x] = (uint16_t)pixels[x];
    } else if (xa_pixel_count(labels) >= STREAMING_PIXELS) {
        xa_copy_past_cache(XA_ROW(char, *labels, y), (const char*)pixels,
                           sizeof *pixels * (size_t)width);
    } else {
        memcpy(XA_ROW(char, *labels, y), pixels, sizeof *pixels * (size_t)width);
    }
}

// Lists the labels of a strip's runs from labels[1] on, following pointers into earlier bands.
XA_INLINE void look_up_runs(const uint32_t* entries, xa_node_range nodes, uint32_t* labels)
{
    *labels++ = 0;
    for (uint32_t node = nodes.first; node < nodes.end; node++) {
        uint32_t entry = entries[entries[node] & XA_ROOT ? node : entries[node]];
        while (!(entry & XA_ROOT))
            entry = entries[entry];
        *labels++ = entry - XA_ROOT;
    }
}

XA_VECTORISED static void vectorised_write_band(void* shared, int index)
{
    const xa_label_work* work = shared;
    const xa_image* labels = &work->job->labels;
    xa_label_band* band = &work->bands[index];
    row_expander* expand = choose_expander();
    if (work->table_rows)
        xa_label_begin_sums(work, band);
    for (int32_t strip = band->first_strip; strip < band->end_strip; strip++) {
        look_up_runs(work->entries, work->strip_nodes[strip], band->run_labels);
        const int32_t top = strip * work->strip_height;
        for (int32_t y = top; y < labels->height && y - top < work->strip_height; y++) {
            expand(xa_starts_of(work, strip), xa_foreground_of(work, y), work->words,
                   band->run_labels, band->row_labels);
            store_row(labels, y, band->row_labels);
        }
        if (work->table_rows)
            xa_label_sum_strip(work, band, strip);
    }
    xa_finish_copies_past_cache();
}

void xa_label_write_band(void* shared, int index)
{
    vectorised_write_band(shared, index);
}
