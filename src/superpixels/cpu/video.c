// The CPU's own loops for the passes of maths/video.h and maths/previous.h that a still frame would
// otherwise spend much of its time in.
#include "superpixels/cpu/stages.h"

#include <string.h>

XA_INLINE void prefetch_around(const xa_sp_state* s, int32_t x, int32_t y)
{
    XA_PREFETCH_TO_READ(&s->colours[y * s->width + x]);
    const int stride = s->step == 1 ? 3 : 1; // shifts one pixel apart in a row share a cache line
    for (int index = 0; index < XA_SP_SHIFTS; index += stride) {
        const xa_sp_shift by = xa_sp_shift_to_try(s, index);
        XA_PREFETCH_TO_READ(xa_sp_previous_place(s, x + by.x, y + by.y));
    }
}

// The witnesses look all over the image, so each asks for the next one's pixels.
XA_VECTORISED(void, xa_sp_cpu_witnesses, (const xa_sp_state* s, xa_sp_pass pass), (s, pass))
{
    for (int32_t witness = pass.left; witness < pass.right && !s->tally->is_settled; witness++) {
        for (int i = 0; i < XA_SP_PAIRS_EACH; i++) {
            const xa_sp_pixel_pair pair = xa_sp_pair_of(s, witness + 1, i);
            prefetch_around(s, pair.x, pair.y);
            prefetch_around(s, pair.far_x, pair.far_y);
        }
        xa_sp_witness(s, witness, 0);
    }
}

// Most pixels just copy a label. The ends of a row, and rows with a negative label, take the long
// way.
XA_VECTORISED(void, xa_sp_cpu_shift_previous, (const xa_sp_state* state, xa_sp_pass pass),
              (state, pass))
{
    const xa_sp_state s = *state;
    const xa_sp_shift shift = s.tally->shift;
    const int32_t begin = xa_clamp(-shift.x, pass.left, pass.right),
                  end = xa_clamp(s.width - shift.x, begin, pass.right);
    for (int32_t y = pass.top; y < pass.bottom; y++) {
        const int32_t* from = xa_sp_previous_place(&s, 0, y + shift.y);
        int32_t *to = &s.spare[y * s.width], signs = 0;
        for (int32_t x = begin; x < end; x++)
            signs |= to[x] = from[x + shift.x];
        for (int32_t x = pass.left; x < (signs < 0 ? end : begin); x++)
            xa_sp_shift_previous(&s, x, y);
        for (int32_t x = end; x < pass.right; x++)
            xa_sp_shift_previous(&s, x, y);
    }
}

XA_VECTORISED(void, xa_sp_cpu_find_seeds, (const xa_sp_state* state, xa_sp_pass pass),
              (state, pass))
{
    const xa_sp_state s = *state;
    const int32_t left = pass.left * s.step, right = xa_min(pass.right * s.step, s.width);
    for (int32_t y = pass.top; y < pass.bottom; y++) {
        for (int32_t row = y * s.step; row < xa_min((y + 1) * s.step, s.height); row++)
            memset(&s.spare[row * s.width + left], 0, sizeof *s.spare * xa_max(right - left, 0));
        for (int32_t x = pass.left; x < pass.right; x++)
            xa_sp_offer_seed(&s, x, y);
    }
}
