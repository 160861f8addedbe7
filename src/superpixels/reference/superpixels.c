// The reference for the pyramid, the fits and the sweeps, which colour.h, model.h and move.h in
// superpixels/maths define.
#include "superpixels/reference/stages.h"

static xa_status run_pass(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass)
{
    (void)engine;
    xa_sp_run_pass(s, pass);
    return XA_OK;
}

static xa_status convert(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    const xa_image* image = &s->views.image;
    bool fault = false;
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            s->colours[y * s->width + x] =
                xa_sp_is_in_mask(s, x, y)
                    ? xa_sp_pixel_colour(XA_ROW(const char, *image, y), image->type,
                                         image->channels, s->order, s->chroma_knee, x, &fault)
                    : XA_SP_MASKED;
    s->tally->fault = fault;
    return XA_OK;
}

static xa_status halve(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    int32_t* coarse = s->coarser_colours;
    for (int32_t y = 0; 2 * y < s->height; y++)
        for (int32_t x = 0; 2 * x < s->width; x++)
            *coarse++ = xa_sp_coarse_colour(s->colours, s->width, s->height, x, y);
    return XA_OK;
}

static void place(const xa_sp_state* s, int32_t x, int32_t y, int32_t label)
{
    const int32_t cell = y * s->width + x, colour = s->colours[cell];
    s->labels[cell] = colour == XA_SP_MASKED ? XA_SP_NONE : label;
    if (colour != XA_SP_MASKED)
        xa_sp_add_cell(&s->sums[label], colour, x, y, 1);
}

static xa_status start(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            place(s, x, y, xa_sp_first_label(s, s->grid.pattern, x, y));
    if (s->grid.pattern == XA_SP_PIECES)
        xa_sp_run_pass(s, XA_SP_PASS(xa_sp_note_origin, s->width, s->height));
    return XA_OK;
}

static xa_status inherit(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    for (int32_t label = 0; label < s->tally->slots; label++)
        xa_sp_clear_sums(s, label);
    for (int32_t y = 0; y < s->height; y++)
        for (int32_t x = 0; x < s->width; x++)
            place(s, x, y, xa_sp_inherited_label(s, x, y));
    return XA_OK;
}

static xa_status fit(xa_engine* engine, const xa_sp_state* s)
{
    (void)engine;
    for (int32_t label = 0; label < s->tally->slots; label++)
        xa_sp_fit_region(s, label);
    return XA_OK;
}

static xa_status sweep(xa_engine* engine, xa_sp_state* s)
{
    (void)engine;
    for (int phase = 0; phase < XA_SP_PHASES * XA_SP_SWEEPS_PER_FIT; phase++)
        for (int32_t y = xa_sp_phase_y(phase); y < s->height; y += 2)
            for (int32_t x = xa_sp_phase_x(phase); x < s->width; x += 2) {
                const int32_t label = xa_sp_move_of(s, x, y);
                if (label != xa_sp_label_at(s, x, y))
                    xa_sp_reference_relabel(s, x, y, label);
            }
    return XA_OK;
}

const xa_sp_stages xa_sp_reference_stages = {
    .pass = run_pass,
    .convert = convert,
    .halve = halve,
    .start = start,
    .inherit = inherit,
    .fit = fit,
    .sweep = sweep,
    .bass_sweep = xa_sp_reference_bass_sweep,
    .split = xa_sp_reference_split,
    .bass_split = xa_sp_reference_bass_split,
    .merge = xa_sp_reference_merge,
    .number = xa_sp_reference_number,
    .number_pieces = xa_sp_reference_number_pieces,
    .identify = xa_sp_reference_identify,
};

xa_status xa_reference_superpixels(xa_engine* engine, const xa_superpixels_job* job)
{
    return xa_sp_segment(engine, job, &xa_sp_reference_stages);
}
