// Goes through a row of ids by *runs*: stretches of equal pixels, found 64 pixels at a time.
//     for (xa_run run = xa_runs_of(image, at); xa_next_run(&run);)
#ifndef XA_REGIONS_CPU_RUNS_H
#define XA_REGIONS_CPU_RUNS_H

#include "platform/bit_rows.h"
#include "platform/bits.h"
#include "regions/maths/ids.h"

// Calls an inline function whose last parameter is a pixel's size, with that as a constant.
#define XA_WITH_SIZE(size, function, ...)                                                          \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                      \
                   : function(__VA_ARGS__, 8))

typedef struct xa_run {
    int32_t first, end;
    uint64_t id;

    const char* row;
    int32_t width, size;
    xa_row_comparer* compare;
    int32_t word_first, word_end; // the pixels that `lasts` is about
    uint64_t lasts;               // those among them that end a run still to come
} xa_run;

XA_INLINE xa_run xa_runs_of(const xa_image* image, xa_voxel at)
{
    const int32_t size = xa_id_size(image->type);
    return (xa_run){.row = xa_row_of(image, at),
                    .width = image->width,
                    .size = size,
                    .compare = xa_choose_comparer(size)};
}

XA_INLINE bool xa_next_run(xa_run* run)
{
    if (run->end == run->width)
        return false;
    while (!run->lasts && run->word_end < run->width - 1) {
        const int32_t count = xa_min(run->width - 1 - run->word_end, XA_WORD_BITS);
        const char* pixels = run->row + (ptrdiff_t)run->word_end * run->size;
        uint64_t goes_on;
        run->compare(pixels, pixels + run->size, 0, count, &goes_on);
        run->lasts = ~goes_on & xa_low_bits(count);
        run->word_first = run->word_end;
        run->word_end += count;
    }
    run->first = run->end;
    run->id = xa_id_in_row(run->row, run->first, run->size);
    run->end = run->lasts ? run->word_first + xa_lowest_bit64(run->lasts) + 1 : run->width;
    run->lasts &= run->lasts - 1;
    return true;
}

// Short runs are filled with a constant number of pixels, which spares a loop that the processor
// cannot predict. The next runs then overwrite the excess.
XA_INLINE void xa_fill_run_of_size(void* row, const xa_run* run, uint64_t id, int32_t size)
{
    const int32_t chunk = 32 / size;
    int32_t x = run->first;
    for (; x < run->end && x <= run->width - chunk; x += chunk)
        for (int32_t i = 0; i < chunk; i++)
            xa_set_id_in_row(row, (ptrdiff_t)x + i, size, id);
    for (; x < run->end; x++)
        xa_set_id_in_row(row, x, size, id);
}

// Fills a run's place in a row of another image, which must get all the later runs too.
XA_INLINE void xa_fill_run(void* row, int32_t size, const xa_run* run, uint64_t id)
{
    XA_WITH_SIZE(size, xa_fill_run_of_size, row, run, id);
}

#endif
