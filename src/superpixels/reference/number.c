// The reference for the final labels, and for the regions' ids.
#include "superpixels/reference/stages.h"

void xa_sp_reference_number_regions(const xa_sp_state* s)
{
    int32_t count = 0;
    for (int32_t label = 0; label < s->tally->slots; label++)
        if (s->sums[label].of[XA_SP_N]) {
            xa_sp_report_origin(s, count, label, false);
            s->targets[label] = count++;
        }
    xa_sp_report_count(s, count);
}

xa_status xa_sp_reference_number(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    xa_sp_reference_number_regions(s);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            XA_ROW(int32_t, s->views.labels, y)[x] = s->targets[s->labels[y * s->width + x]];
    return XA_OK;
}

xa_status xa_sp_reference_number_pieces(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    int32_t count = 0;
    for (int32_t pixel = 0, pixels = s->width * s->height; pixel < pixels; pixel++)
        if (xa_sp_is_root(s, pixel)) {
            xa_sp_report_origin(s, count, s->labels[pixel], xa_sp_is_stray(s, pixel));
            s->colours[pixel] = count++;
        }
    xa_sp_report_count(s, count);
    return XA_OK;
}

xa_status xa_sp_reference_identify(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    uint64_t unused = xa_sp_first_unused_id(s);
    for (int32_t row = 1; row <= xa_sp_regions_with_ids(s); row++)
        if (*XA_ROW(int64_t, s->views.ids, row) == XA_SP_NONE)
            *XA_ROW(uint64_t, s->views.ids, row) = unused++;
    *XA_ROW(uint64_t, s->views.ids, 0) = unused;
    return XA_OK;
}
