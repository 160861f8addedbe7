// The reference for BASS's sweeps and splits, which bass.h and bass_tests.h in superpixels/maths
// define.
#include "superpixels/reference/stages.h"

bool xa_sp_reference_is_boundary(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t around[9];
    xa_sp_reference_look_round(s, x, y, around);
    return xa_bass_is_boundary(&around[4], 3);
}

int32_t xa_sp_reference_bass_move(const xa_sp_state* s, int32_t x, int32_t y)
{
    int32_t around[9];
    xa_sp_reference_look_round(s, x, y, around);
    return xa_bass_choose(s, &around[4], 3, (xa_sp_cell){x, y, s->colours[y * s->width + x], NULL});
}

static void sweep_once(const xa_sp_state* s)
{
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            s->spare[y * s->width + x] = xa_sp_reference_is_boundary(s, x, y);
    for (int phase = 0; phase < XA_SP_PHASES; phase++)
        for (int32_t y = xa_bass_phase_y(phase); y < s->height; y += 2)
            for (int32_t x = xa_bass_phase_x(phase); x < s->width; x += 2)
                if (s->spare[y * s->width + x])
                    xa_sp_reference_relabel(s, x, y, xa_sp_reference_bass_move(s, x, y));
}

xa_status xa_sp_reference_bass_sweep(xa_engine* engine, xa_sp_state* s)
{
    (void)engine;
    for (int i = 0; i < XA_SP_SWEEPS_PER_FIT; i++)
        sweep_once(s);
    return XA_OK;
}

// At each distance the queue holds P's pixels before Q's, so P wins the ties.
int32_t xa_sp_reference_propose_bass_split(const xa_sp_state* s, const xa_sp_round* round,
                                           int32_t label)
{
    (void)round;
    int32_t seeds[2];
    if (!xa_bass_find_seeds(s, label, seeds))
        return XA_SP_NO_PROPOSAL;
    int32_t* queue = xa_bass_plant_seeds(s, label, seeds);
    xa_bass_sums parts[2] = {{{0}}, {{0}}};
    for (int32_t next = 0, end = 2; next < end; next++) {
        const int32_t pixel = queue[next];
        xa_bass_add_colour(&parts[xa_sp_is_leaving(s, pixel)], s->colours[pixel], 1);
        for (int side = 0; side < 4; side++) {
            const int32_t other = xa_bass_step(s, label, pixel, side);
            if (other != XA_SP_NONE && s->spare[other] == XA_BASS_UNREACHED)
                s->spare[queue[end++] = other] = s->spare[pixel] + 2;
        }
    }
    return xa_bass_split_proposal(s, parts);
}
