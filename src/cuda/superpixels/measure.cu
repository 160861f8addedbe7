// Measures regions, with the passes of superpixels/maths/measure.h.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

template <void (*Pass)(const xa_sp_survey*, int32_t)>
__global__ void visit_indices(const xa_sp_survey s, int count)
{
    await_previous_kernel();
    if (const int index = index_of_thread(); index < count)
        Pass(&s, index);
}

template <void (*Pass)(const xa_sp_survey*, int32_t, int32_t)>
__global__ void visit_pixels(const xa_sp_survey s)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    if (x < s.labels.width && y < s.labels.height)
        Pass(&s, x, y);
}

__global__ void __launch_bounds__(scan_threads) sum_degrees(const xa_sp_survey s)
{
    await_previous_kernel();
    scan_in_block(
        s.regions, [&](int label) { return s.degrees[label]; },
        [&](int label, int start) { s.cursors[label] = start; });
}

__global__ void report(const xa_sp_survey s)
{
    await_previous_kernel();
    xa_sp_report_survey(&s);
}

} // namespace
} // namespace xa::superpixels

xa_status xa_cuda_superpixels_measure(xa_engine* engine, xa_sp_survey* survey)
{
    using namespace xa;
    using namespace xa::superpixels;
    XA_TRY(xa_sp_reserve_survey(engine, survey));
    const xa_sp_survey& s = *survey;
    const auto for_indices = [&](auto kernel, int count) {
        return launch(engine, kernel, over_indices(count), s, count);
    };
    const auto for_pixels = [&](auto kernel) {
        return launch(engine, kernel, over_cells(s.labels.width, s.labels.height, block_rows), s);
    };

    XA_TRY(for_indices(visit_indices<xa_sp_clear_survey>, xa_max(s.regions, s.buckets)));
    if (xa_sp_needs_table(survey)) {
        XA_TRY(for_pixels(visit_pixels<xa_sp_number_pixel>));
        XA_TRY(xa_sp_fill_table(engine, survey));
        XA_TRY(for_indices(visit_indices<xa_sp_write_tables>, s.ids.height));
    }
    if (xa_sp_needs_trace(survey))
        XA_TRY(for_pixels(visit_pixels<xa_sp_trace>));
    if (s.edges.data) {
        XA_TRY(launch(engine, sum_degrees, {1, scan_threads}, s));
        XA_TRY(for_indices(visit_indices<xa_sp_list_edge>, s.buckets));
        XA_TRY(for_indices(visit_indices<xa_sp_write_edge>, s.buckets));
    }
    return launch(engine, report, {1, 1}, s);
}
