// Stages 1 and 2 of distance/maths/plan.h on the CPU: packs the sites into bits, and finds the
// nearest site on each side of every boundary between two words.
#include "distance/cpu/stages.h"

#include <string.h>

enum { PACKED_TOGETHER = 2048 }; // columns whose bits are gathered in the L1 cache

// One step of a bit transpose: cuts the 32×32 bits into squares of side 2 * size, and swaps the two
// off-diagonal quarters of each.
XA_INLINE void swap_blocks(uint32_t words[XA_TILE], int size, uint32_t low_halves)
{
    for (int square = 0; square < XA_TILE; square += 2 * size)
        for (int i = square; i < square + size; i++) {
            const uint32_t change = (words[i] >> size ^ words[i + size]) & low_halves;
            words[i] ^= change << size;
            words[i + size] ^= change;
        }
}

XA_INLINE void transpose_bits(const uint32_t* from, uint32_t* to)
{
    memcpy(to, from, XA_TILE * sizeof *to);
    swap_blocks(to, 16, 0x0000ffff);
    swap_blocks(to, 8, 0x00ff00ff);
    swap_blocks(to, 4, 0x0f0f0f0f);
    swap_blocks(to, 2, 0x33333333);
    swap_blocks(to, 1, 0x55555555);
}

// Callers pass a constant `pixel_bytes`, so that each size gets its own vector loop.
XA_INLINE void gather_nonzero(const xa_image* image, uint32_t pixel_bytes, int32_t x0, int32_t y,
                              int32_t count, uint8_t* restrict bytes)
{
    const char* row = XA_ROW(char, *image, y) + (size_t)x0 * pixel_bytes;
    const uint8_t bit = 1 << y % 8;
    for (int32_t i = 0; i < count; i++)
        bytes[i] |= bit & -xa_is_nonzero(row, pixel_bytes, i);
}

// Packs the 32 rows from y0 into a word for each of `count` columns. Bits are gathered in bytes
// first, eight rows to each, since a vector holds four times as many bytes as words.
XA_INLINE void pack_columns(const xa_distance_job* job, int32_t x0, int32_t y0, int32_t count,
                            uint32_t* words)
{
    const int32_t rows = xa_min(job->image.height - y0, XA_TILE);
    uint8_t bytes[4][PACKED_TOGETHER] = {{0}};
    for (int32_t row = 0; row < rows; row++) {
        if (job->pixel_bytes == 1)
            gather_nonzero(&job->image, 1, x0, y0 + row, count, bytes[row / 8]);
        else if (job->pixel_bytes == 2)
            gather_nonzero(&job->image, 2, x0, y0 + row, count, bytes[row / 8]);
        else
            gather_nonzero(&job->image, 4, x0, y0 + row, count, bytes[row / 8]);
    }
    const uint32_t flip = job->sites_are_zero ? ~0u >> (XA_TILE - rows) : 0;
    for (int32_t i = 0; i < count; i++)
        words[i] = flip ^ (bytes[0][i] | bytes[1][i] << 8 | bytes[2][i] << 16 |
                           (uint32_t)bytes[3][i] << 24);
}

// Fills in `before` and `after` for some columns or rows, with one sweep in each direction.
XA_INLINE void carry(const xa_packing* packing, uint32_t first_line, uint32_t lines)
{
    const size_t count = packing->count, pitch = packing->pitch;
    const uint32_t* words = packing->words + first_line;
    uint32_t *before = packing->before + first_line, *after = packing->after + first_line;
    for (uint32_t i = 0; i < lines; i++)
        before[i] = after[count * pitch + i] = XA_NO_SITE;
    for (size_t k = 0; k < count; k++)
        for (size_t at = k * pitch; at < k * pitch + lines; at++)
            before[at + pitch] = xa_last_site(words[at], k, before[at]);
    for (size_t k = count; k-- > 0;)
        for (size_t at = k * pitch; at < k * pitch + lines; at++)
            after[at] = xa_first_site(words[at], k, after[at + pitch]);
}

XA_VECTORISED(void, xa_distance_pack_band, (void* argument, int band), (argument, band))
{
    const xa_distance_work* work = argument;
    const xa_plan* plan = &work->plan;
    const int32_t width = work->job->image.width, y0 = band * XA_TILE;
    uint32_t* words = plan->columns.words + (size_t)band * plan->columns.pitch;
    for (int32_t x = 0; x < width; x += PACKED_TOGETHER)
        pack_columns(work->job, x, y0, xa_min(width - x, PACKED_TOGETHER), words + x);
    memset(words + width, 0, (plan->columns.pitch - width) * sizeof *words);
    for (size_t k = 0; k < plan->tiles_x; k++)
        transpose_bits(words + k * XA_TILE, plan->rows.words + k * plan->rows.pitch + y0);
    carry(&plan->rows, y0, XA_TILE);
}

XA_VECTORISED(void, xa_distance_carry_columns,
              (const xa_distance_work* work, uint32_t first, uint32_t count), (work, first, count))
{
    carry(&work->plan.columns, first, count);
}
