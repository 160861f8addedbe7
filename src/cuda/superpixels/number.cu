// Gives out the final labels, and the regions' ids.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

__global__ void __launch_bounds__(scan_threads) number_regions(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto exists = [&](int label) { return int{s.sums[label].of[XA_SP_N] != 0}; };
    const int total = scan_in_block(s.tally->slots, exists, [&](int label, int number) {
        s.targets[label] = number;
        if (exists(label))
            xa_sp_report_origin(&s, number, label, false);
    });
    if (threadIdx.x == 0)
        xa_sp_report_count(&s, total);
}

__global__ void write_labels(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto [x, y] = cell_of_thread();
    if (x < s.width && y < s.height)
        XA_ROW(int32_t, s.views.labels, y)[x] = s.targets[s.labels[y * s.width + x]];
}

// A block takes a row. Without `Numbers` it counts the row's roots into `row_starts`. With it, it
// gives them their final labels, once sum_rows has turned those counts into prefix sums.
template <bool Numbers>
__global__ void __launch_bounds__(scan_threads) visit_roots(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const int y = blockIdx.x, first = y * s.width;
    const auto is_root = [&](int x) { return int{xa_sp_is_root(&s, first + x)}; };
    const int total = scan_in_block(s.width, is_root, [&](int x, int before) {
        if (Numbers && is_root(x)) {
            s.colours[first + x] = s.row_starts[y] + before;
            xa_sp_report_origin(&s, s.row_starts[y] + before, s.labels[first + x],
                                xa_sp_is_stray(&s, first + x));
        }
    });
    if (!Numbers && threadIdx.x == 0)
        s.row_starts[y] = total;
}

__global__ void __launch_bounds__(scan_threads) sum_rows(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const int total = scan_in_block(
        s.height, [&](int y) { return s.row_starts[y]; },
        [&](int y, int above) { s.row_starts[y] = above; });
    if (threadIdx.x == 0)
        xa_sp_report_count(&s, total);
}

__global__ void __launch_bounds__(scan_threads) give_new_ids(XA_SP_BATCH_STATE batch)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto id_of = [&](int number) { return XA_ROW(uint64_t, s.views.ids, 1 + number); };
    const auto is_new = [&](int number) { return int{*id_of(number) == UINT64_MAX}; };
    const uint64_t unused = xa_sp_first_unused_id(&s);
    const int total =
        scan_in_block(xa_sp_regions_with_ids(&s), is_new, [&](int number, int before) {
            if (is_new(number))
                *id_of(number) = unused + before;
        });
    if (threadIdx.x == 0)
        *XA_ROW(uint64_t, s.views.ids, 0) = unused + total;
}

} // namespace

xa_status number(xa_engine* engine, const xa_sp_state* s)
{
    XA_TRY(launch_on(engine, s, number_regions, {1, scan_threads}));
    return launch_on(engine, s, write_labels, over_cells(s->width, s->height, block_rows));
}

xa_status number_pieces(xa_engine* engine, const xa_sp_state* s)
{
    const Grid rows = {s->height, scan_threads};
    XA_TRY(launch_on(engine, s, visit_roots<false>, rows));
    XA_TRY(launch_on(engine, s, sum_rows, {1, scan_threads}));
    return launch_on(engine, s, visit_roots<true>, rows);
}

xa_status identify(xa_engine* engine, const xa_sp_state* s)
{
    return launch_on(engine, s, give_new_ids, {1, scan_threads});
}

} // namespace xa::superpixels
