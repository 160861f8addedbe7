// The pyramid of colours: converts the pixels to CIELAB, and halves one level into the next.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

constexpr int rows_per_thread = 4;

template <xa_type Type>
__global__ void convert_pixels(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto [x, strip] = cell_of_thread();
    const int top = strip * rows_per_thread;
    if (x >= s.width || top >= s.height)
        return;
    const xa_image& image = s.views.image;
    bool fault = false;
    int32_t colours[rows_per_thread];
    for (int i = 0; i < rows_per_thread; i++) {
        const int y = min(top + i, s.height - 1);
        const bool counts = xa_sp_is_in_mask(&s, x, y);
        bool is_bad = false;
        const int32_t colour = xa_sp_pixel_colour(
            XA_ROW(const char, image, y), Type, image.channels, s.order, s.chroma_knee, x, &is_bad);
        colours[i] = counts ? colour : XA_SP_MASKED;
        fault |= counts && is_bad;
    }
    for (int i = 0; i < rows_per_thread; i++)
        if (top + i < s.height)
            s.colours[(top + i) * s.width + x] = colours[i];
    if (fault)
        xa_atomic_store(&s.tally->fault, 1);
}

__global__ void halve_cells(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto [x, y] = cell_of_thread();
    if (2 * x < s.width && 2 * y < s.height)
        s.coarser_colours[y * xa_divide_up(s.width, 2) + x] =
            xa_sp_coarse_colour(s.colours, s.width, s.height, x, y);
}

} // namespace

xa_status convert(xa_engine* engine, const xa_sp_state* s)
{
    const xa_type type = s->views.image.type;
    const auto kernel = type == XA_U8    ? convert_pixels<XA_U8>
                        : type == XA_U16 ? convert_pixels<XA_U16>
                                         : convert_pixels<XA_F32>;
    return launch_on(engine, s, kernel,
                     over_cells(s->width, xa_divide_up(s->height, rows_per_thread), block_rows));
}

xa_status halve(xa_engine* engine, const xa_sp_state* s)
{
    return launch_on(engine, s, halve_cells,
                     over_cells(xa_divide_up(s->width, 2), xa_divide_up(s->height, 2), block_rows));
}

} // namespace xa::superpixels
