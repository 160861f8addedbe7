// Writes the final labels on the CPU, after the repairs of superpixels/maths/repair.h if needed.
#include "superpixels/cpu/stages.h"
#include "superpixels/maths/repair.h"

static void write_regions(void* work, int band)
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const xa_sp_span rows = xa_sp_share(bands, band, s.height);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* numbers = XA_ROW(int32_t, *(const xa_image*)bands->detail, y);
        for (int32_t x = 0; x < s.width; x++)
            numbers[x] = s.targets[s.labels[y * s.width + x]];
    }
}

xa_status xa_sp_cpu_number(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job)
{
    xa_sp_reference_number_regions(s, job);
    xa_sp_run_bands(engine, s, write_regions, &job->labels);
    return XA_OK;
}

// Defines a task that evaluates `call` for the state s and each pixel (x, y) of a band.
#define DEFINE_PASS(name, call)                                                                    \
    static void name(void* work, int band)                                                         \
    {                                                                                              \
        const xa_sp_bands* bands = work;                                                           \
        const xa_sp_state s = bands->state;                                                        \
        const xa_sp_span rows = xa_sp_share(bands, band, s.height);                                \
        for (int32_t y = rows.begin; y < rows.end; y++)                                            \
            for (int32_t x = 0; x < s.width; x++)                                                  \
                (call);                                                                            \
    }

DEFINE_PASS(plant_runs, xa_sp_plant_runs(&s, x, y))
DEFINE_PASS(link_runs, xa_sp_link_runs(&s, x, y))
DEFINE_PASS(measure_pieces, xa_sp_measure_pieces(&s, x, y))
DEFINE_PASS(find_largest_pieces, xa_sp_find_largest_pieces(&s, x, y))
DEFINE_PASS(offer_pieces, xa_sp_offer_pieces(&s, x, y, *(const int*)bands->detail))
DEFINE_PASS(join_pieces, xa_sp_join_pieces(&s, x, y))
DEFINE_PASS(settle_pieces, xa_sp_settle_pieces(&s, x, y))
DEFINE_PASS(write_pieces, xa_sp_write_piece(&s, x, y, bands->detail))

xa_status xa_sp_cpu_repair(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job,
                           int rounds)
{
    xa_sp_run_bands(engine, s, plant_runs, NULL);
    xa_sp_run_bands(engine, s, link_runs, NULL);
    xa_sp_run_bands(engine, s, measure_pieces, NULL);
    xa_sp_run_bands(engine, s, find_largest_pieces, NULL);
    for (int round = 0; round < rounds; round++) {
        xa_sp_run_bands(engine, s, offer_pieces, &round);
        if (s->tally->repairs <= round)
            break;
        xa_sp_run_bands(engine, s, join_pieces, NULL);
        xa_sp_run_bands(engine, s, settle_pieces, NULL);
    }
    xa_sp_reference_number_pieces(s, job);
    xa_sp_run_bands(engine, s, write_pieces, &job->labels);
    return XA_OK;
}
