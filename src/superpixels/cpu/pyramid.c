// The CPU's pyramid of colours: converts the pixels to CIELAB, and halves one level into the next.
#include "superpixels/cpu/stages.h"

#include <string.h>

enum { CHUNK = 256 };

// xa_sp_pixel_colour for `count` pixels from (left, y); returns whether any holds a bad float. The
// table look-ups have loops of their own, so that the arithmetic between them vectorises.
XA_INLINE bool convert_chunk(const xa_sp_state* s, xa_type type, int32_t left, int32_t y,
                             int32_t count, int32_t* restrict colours)
{
    const char* row = XA_ROW(const char, s->views.image, y);
    const int32_t channels = s->views.image.channels, knee = s->chroma_knee;
    int32_t light[3][CHUNK], xyz[3][CHUNK];
    uint16_t knots[3][CHUNK][2];
    bool fault = false;
    int32_t elements[3];
    for (int c = 0; c < 3; c++)
        elements[c] = left * channels + xa_sp_element(c, channels, s->order);
    for (int32_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            light[c][i] = xa_sp_light(row, type, elements[c] + i * channels, &fault);
    for (int32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            xyz[axis][i] = xa_sp_tristimulus(axis, light[0][i], light[1][i], light[2][i]);
    for (int32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            memcpy(knots[axis][i], &xa_sp_cube_root_table()[xyz[axis][i] >> 8], sizeof knots[0][0]);
    for (int32_t i = 0; i < count; i++) {
        int32_t roots[3];
        for (int axis = 0; axis < 3; axis++)
            roots[axis] = xa_sp_between(knots[axis][i][0], knots[axis][i][1], xyz[axis][i]);
        colours[i] = xa_sp_lab(roots[0], roots[1], roots[2], knee);
    }
    return fault;
}

// Masks the colours of row y, and returns whether a pixel inside the mask holds a bad float.
// `is_bad` says whether any pixel of the row does.
XA_INLINE bool apply_mask(const xa_sp_state* s, int32_t y, bool is_bad, int32_t* restrict colours)
{
    const xa_image image = s->views.image;
    const uint8_t* mask = XA_ROW(const uint8_t, s->views.mask, y);
    for (int32_t x = 0; x < image.width; x++)
        colours[x] = mask[x] ? colours[x] : XA_SP_MASKED;
    bool fault = false;
    for (int32_t x = 0; is_bad && x < image.width; x++)
        if (mask[x])
            xa_sp_pixel_colour(XA_ROW(const char, image, y), image.type, image.channels, s->order,
                               s->chroma_knee, x, &fault);
    return fault;
}

static XA_VECTORISED(void, convert_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state* s = &bands->state;
    const xa_type type = s->views.image.type;
    const xa_sp_span rows = xa_sp_share(bands, band, s->height);
    bool fault = false;
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* colours = &s->colours[y * s->width];
        bool is_bad = false;
        for (int32_t left = 0; left < s->width; left += CHUNK) {
            const int32_t count = xa_min(s->width - left, CHUNK);
            // Passing XA_U8 as a constant compiles a separate loop for the usual type.
            is_bad |= type == XA_U8 ? convert_chunk(s, XA_U8, left, y, count, colours + left)
                                    : convert_chunk(s, type, left, y, count, colours + left);
        }
        fault |= s->views.mask.data ? apply_mask(s, y, is_bad, colours) : is_bad;
    }
    if (fault)
        xa_atomic_store(&s->tally->fault, 1);
}

xa_status xa_sp_cpu_convert(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_run_bands(engine, s, convert_band, NULL);
    return XA_OK;
}

static XA_VECTORISED(void, halve_band, (void* work, int band), (work, band))
{
    const xa_sp_bands* bands = work;
    const xa_sp_state s = bands->state;
    const int32_t width = xa_divide_up(s.width, 2);
    const xa_sp_span rows = xa_sp_share(bands, band, xa_divide_up(s.height, 2));
    for (int32_t y = rows.begin; y < rows.end; y++) {
        int32_t* restrict coarse = s.coarser_colours + y * width;
        const int32_t* top = &s.colours[2 * y * s.width];
        const int32_t* bottom = 2 * y + 1 < s.height ? top + s.width : top;
        for (ptrdiff_t x = 0; x < s.width / 2; x++)
            coarse[x] =
                xa_sp_mean_of_four(top[2 * x], top[2 * x + 1], bottom[2 * x], bottom[2 * x + 1]);
        coarse[width - 1] = xa_sp_coarse_colour(s.colours, s.width, s.height, width - 1, y);
    }
}

xa_status xa_sp_cpu_halve(xa_engine* engine, const xa_sp_state* s)
{
    xa_sp_run_bands(engine, s, halve_band, NULL);
    return XA_OK;
}
