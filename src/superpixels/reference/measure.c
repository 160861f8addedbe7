// Measures regions on the host, with the passes of superpixels/maths/measure.h.
#include "superpixels/reference/stages.h"

static xa_status write_tables(xa_engine* engine, const xa_sp_survey* s)
{
    for (int32_t y = 0; y < s->labels.height; y++)
        for (int32_t x = 0; x < s->labels.width; x++)
            xa_sp_number_pixel(s, x, y);
    XA_TRY(xa_sp_fill_table(engine, s));
    for (int32_t row = 0; row < s->ids.height; row++)
        xa_sp_write_tables(s, row);
    return XA_OK;
}

static void write_edges(const xa_sp_survey* s)
{
    for (int32_t label = 0, start = 0; label < s->regions; start += s->degrees[label++])
        s->cursors[label] = start;
    for (int32_t bucket = 0; bucket < s->buckets; bucket++)
        xa_sp_list_edge(s, bucket);
    for (int32_t bucket = 0; bucket < s->buckets; bucket++)
        xa_sp_write_edge(s, bucket);
}

xa_status xa_reference_superpixels_measure(xa_engine* engine, xa_sp_survey* survey)
{
    XA_TRY(xa_sp_reserve_survey(engine, survey));
    for (int32_t i = 0; i < xa_max(survey->regions, survey->buckets); i++)
        xa_sp_clear_survey(survey, i);
    if (xa_sp_needs_table(survey))
        XA_TRY(write_tables(engine, survey));
    if (xa_sp_needs_trace(survey))
        for (int32_t y = 0; y < survey->labels.height; y++)
            for (int32_t x = 0; x < survey->labels.width; x++)
                xa_sp_trace(survey, x, y);
    if (survey->edges.data)
        write_edges(survey);
    xa_sp_report_survey(survey);
    return XA_OK;
}
