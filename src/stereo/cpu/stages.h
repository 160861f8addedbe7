// The stages of stereo matching on the CPU, and how its nodes are stored.
#ifndef XA_STEREO_CPU_STAGES_H
#define XA_STEREO_CPU_STAGES_H

#include "platform/threads.h"
#include "platform/vectors.h"
#include "stereo/maths/energy.h"

// Nodes and pixels are worked on this many at a time, in loops that the compiler vectorises.
enum { XA_STEREO_LANES = 32 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define XA_STEREO_EACH_LANE(lane) for (int lane = 0; (lane) < XA_STEREO_LANES; (lane)++)

// At work on one pair.
typedef struct xa_cpu_matcher {
    const xa_stereo_job* job;
    xa_stereo_window window;
    xa_stereo_pyramid pyramid;
    xa_stereo_planes planes;
} xa_cpu_matcher;

// What a stage works on. One call of a stage does one row or band, independently of the others.
typedef struct xa_stereo_pass {
    const xa_cpu_matcher* matcher;
    int view, level, iteration;
} xa_stereo_pass;

// The nodes of a row that have even x, or those with odd x. The two halves send in alternate
// iterations, so they are stored apart. Each field is a set of arrays along the half row, one for
// each slot or side, `pitch` elements apart. An array is padded to whole vectors, and has a spare
// element at either end for messages that leave the image.
typedef struct xa_stereo_half_row {
    int16_t *labels, *costs;     // [slot]
    uint8_t *messages, *weights; // [side][slot] and [side]
    ptrdiff_t pitch;
} xa_stereo_half_row;

// The slots stored for each node of a level: 4 if they hold its candidates, else 8.
XA_INLINE int xa_stereo_slots(const xa_stereo_level* level)
{
    return level->candidates <= XA_STEREO_SLOTS / 2 ? XA_STEREO_SLOTS / 2 : XA_STEREO_SLOTS;
}

XA_INLINE ptrdiff_t xa_stereo_pitch(const xa_stereo_level* level)
{
    return xa_divide_up(level->width / 2, XA_STEREO_LANES) * XA_STEREO_LANES + 2;
}

XA_INLINE size_t xa_stereo_node_bytes(const xa_stereo_level* level)
{
    const size_t slots = xa_stereo_slots(level);
    return 2 * slots * sizeof(int16_t) + XA_STEREO_SIDES * (slots + 1);
}

XA_INLINE size_t xa_stereo_half_row_bytes(const xa_stereo_level* level)
{
    return xa_stereo_pitch(level) * xa_stereo_node_bytes(level);
}

XA_INLINE char* xa_stereo_row_storage(const xa_stereo_pass* pass, int32_t y)
{
    const xa_stereo_level* level = &pass->matcher->job->levels[pass->level];
    return pass->matcher->planes.nodes + 2 * xa_stereo_half_row_bytes(level) * y;
}

// The half of row y with x % 2 == `parity`, with its arrays starting at x = 2 · `first` + `parity`.
XA_INLINE xa_stereo_half_row xa_stereo_nodes(const xa_stereo_pass* pass, int32_t y, int parity,
                                             int32_t first)
{
    const xa_stereo_level* level = &pass->matcher->job->levels[pass->level];
    const ptrdiff_t pitch = xa_stereo_pitch(level), field = pitch * xa_stereo_slots(level);
    int16_t* numbers =
        (int16_t*)(xa_stereo_row_storage(pass, y) + parity * xa_stereo_half_row_bytes(level));
    uint8_t* bytes = (uint8_t*)(numbers + 2 * field);
    const ptrdiff_t start = 1 + first;
    return (xa_stereo_half_row){numbers + start, numbers + field + start, bytes + start,
                                bytes + XA_STEREO_SIDES * field + start, pitch};
}

// Arithmetic that the compiler keeps in lanes of 16 bits.
XA_INLINE int16_t xa_stereo_min16(int16_t a, int16_t b)
{
    return a < b ? a : b;
}

XA_INLINE int16_t xa_stereo_max16(int16_t a, int16_t b)
{
    return a > b ? a : b;
}

XA_INLINE int16_t xa_stereo_abs16(int16_t value)
{
    return value < 0 ? -value : value;
}

XA_INLINE int16_t xa_stereo_weigh16(int16_t weight, int16_t energy)
{
    return (int16_t)(weight * energy) >> XA_STEREO_WEIGHT_BITS;
}

// Zeroes a row of nodes and sets their edge weights. The padding past its end keeps weights of
// zero, so it sends only zeros.
void xa_cpu_stereo_prepare(const xa_stereo_pass* pass, int32_t y);

// The stages of stereo/job.h. `band` numbers groups of XA_STEREO_BAND rows of pixels, and `y` is a
// row of the pass's level.
enum { XA_STEREO_BAND = 16 };
void xa_cpu_stereo_describe(const xa_stereo_pass* pass, int32_t band);
void xa_cpu_stereo_shrink(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_scan(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_inherit(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_send(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_rank(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_decide_and_check(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_fill(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_merits(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_trusts(const xa_stereo_pass* pass, int32_t y);
void xa_cpu_stereo_filter(const xa_stereo_pass* pass, int32_t band);

#endif
