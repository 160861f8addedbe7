// The reference for the final labels. superpixels/maths/repair.h has the definition of repairs.
#include "superpixels/maths/repair.h"
#include "superpixels/reference/stages.h"

void xa_sp_reference_number_regions(const xa_sp_state* s, const xa_superpixels_job* job)
{
    int32_t count = 0;
    for (int32_t label = 0; label < s->tally->slots; label++)
        if (s->sums[label].of[XA_SP_N]) {
            xa_sp_report_origin(s, &job->origins, count, label);
            s->targets[label] = count++;
        }
    xa_sp_report(&job->count, count, s->tally->fault);
}

xa_status xa_sp_reference_number(xa_engine* engine, const xa_sp_state* s,
                                 const xa_superpixels_job* job)
{
    (void)engine;
    xa_sp_reference_number_regions(s, job);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            XA_ROW(int32_t, job->labels, y)[x] = s->targets[s->labels[y * s->width + x]];
    return XA_OK;
}

void xa_sp_reference_number_pieces(const xa_sp_state* s, const xa_superpixels_job* job)
{
    int32_t count = 0;
    for (int32_t pixel = 0, pixels = s->width * s->height; pixel < pixels; pixel++)
        if (xa_sp_is_root(s, pixel)) {
            xa_sp_report_origin(s, &job->origins, count, s->labels[pixel]);
            s->colours[pixel] = count++;
        }
    xa_sp_report(&job->count, count, s->tally->fault);
}

static void run_pass(xa_sp_state s, void (*pass)(const xa_sp_state*, int32_t, int32_t))
{
    for (int32_t y = 0; y < s.height; y++)
        for (int32_t x = 0; x < s.width; x++)
            pass(&s, x, y);
}

xa_status xa_sp_reference_repair(xa_engine* engine, const xa_sp_state* s,
                                 const xa_superpixels_job* job, int rounds)
{
    (void)engine;
    run_pass(*s, xa_sp_plant_runs);
    run_pass(*s, xa_sp_link_runs);
    run_pass(*s, xa_sp_measure_pieces);
    run_pass(*s, xa_sp_find_largest_pieces);
    for (int round = 0; round < rounds; round++) {
        for (int32_t y = 0; y < s->height; y++)
            for (int32_t x = 0; x < s->width; x++)
                xa_sp_offer_pieces(s, x, y, round);
        if (s->tally->repairs <= round)
            break;
        run_pass(*s, xa_sp_join_pieces);
        run_pass(*s, xa_sp_settle_pieces);
    }

    xa_sp_reference_number_pieces(s, job);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            xa_sp_write_piece(s, x, y, &job->labels);
    return XA_OK;
}
