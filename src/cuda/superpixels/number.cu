// Writes the final labels, after repairs if they are needed.
#include "cuda/superpixels/stages.cuh"
#include "superpixels/maths/repair.h"

namespace xa::superpixels {
namespace {

__global__ void __launch_bounds__(scan_threads)
    number_regions(const xa_sp_state s, const xa_image count, const xa_image origins)
{
    await_previous_kernel();
    const auto exists = [&](int label) { return int{s.sums[label].of[XA_SP_N] != 0}; };
    const int total = scan_in_block(s.tally->slots, exists, [&](int label, int number) {
        s.targets[label] = number;
        if (exists(label))
            xa_sp_report_origin(&s, &origins, number, label);
    });
    if (threadIdx.x == 0)
        xa_sp_report(&count, total, s.tally->fault);
}

template <bool IsRepaired>
__global__ void write_labels(const xa_sp_state s, const xa_image labels)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    if (x >= s.width || y >= s.height)
        return;
    if (IsRepaired)
        xa_sp_write_piece(&s, x, y, &labels);
    else
        XA_ROW(int32_t, labels, y)[x] = s.targets[s.labels[y * s.width + x]];
}

// Runs a pass of superpixels/maths/repair.h if at least `repairs` rounds have found work. The host
// queues every round without knowing which are needed.
template <void (*Pass)(const xa_sp_state*, int32_t, int32_t)>
__global__ void run_pass(const xa_sp_state s, int repairs)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    if (x < s.width && y < s.height && s.tally->repairs >= repairs)
        Pass(&s, x, y);
}

__global__ void offer_pieces(const xa_sp_state s, int round)
{
    await_previous_kernel();
    const auto [x, y] = cell_of_thread();
    if (x < s.width && y < s.height && s.tally->repairs >= round)
        xa_sp_offer_pieces(&s, x, y, round);
}

// A block takes a row. Without `Numbers` it counts the row's roots into `row_starts`. With it, it
// gives them their final labels, once sum_rows has turned those counts into prefix sums.
template <bool Numbers>
__global__ void __launch_bounds__(scan_threads)
    visit_roots(const xa_sp_state s, const xa_image origins)
{
    await_previous_kernel();
    const int y = blockIdx.x, first = y * s.width;
    const auto is_root = [&](int x) { return int{xa_sp_is_root(&s, first + x)}; };
    const int total = scan_in_block(s.width, is_root, [&](int x, int before) {
        if (Numbers && is_root(x)) {
            s.colours[first + x] = s.row_starts[y] + before;
            xa_sp_report_origin(&s, &origins, s.row_starts[y] + before, s.labels[first + x]);
        }
    });
    if (!Numbers && threadIdx.x == 0)
        s.row_starts[y] = total;
}

__global__ void __launch_bounds__(scan_threads) sum_rows(const xa_sp_state s, const xa_image count)
{
    await_previous_kernel();
    const int total = scan_in_block(
        s.height, [&](int y) { return s.row_starts[y]; },
        [&](int y, int above) { s.row_starts[y] = above; });
    if (threadIdx.x == 0)
        xa_sp_report(&count, total, s.tally->fault);
}

} // namespace

xa_status number(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job)
{
    XA_TRY(launch(engine, number_regions, {1, scan_threads}, *s, job->count, job->origins));
    return launch(engine, write_labels<false>, over_cells(s->width, s->height, block_rows), *s,
                  job->labels);
}

xa_status repair(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job, int rounds)
{
    const Grid pixels = over_cells(s->width, s->height, block_rows),
               rows = {s->height, scan_threads};
    XA_TRY(launch(engine, run_pass<xa_sp_plant_runs>, pixels, *s, 0));
    XA_TRY(launch(engine, run_pass<xa_sp_link_runs>, pixels, *s, 0));
    XA_TRY(launch(engine, run_pass<xa_sp_measure_pieces>, pixels, *s, 0));
    XA_TRY(launch(engine, run_pass<xa_sp_find_largest_pieces>, pixels, *s, 0));
    for (int round = 0; round < rounds; round++) {
        XA_TRY(launch(engine, offer_pieces, pixels, *s, round));
        XA_TRY(launch(engine, run_pass<xa_sp_join_pieces>, pixels, *s, round + 1));
        XA_TRY(launch(engine, run_pass<xa_sp_settle_pieces>, pixels, *s, round + 1));
    }
    XA_TRY(launch(engine, visit_roots<false>, rows, *s, job->origins));
    XA_TRY(launch(engine, sum_rows, {1, scan_threads}, *s, job->count));
    XA_TRY(launch(engine, visit_roots<true>, rows, *s, job->origins));
    return launch(engine, write_labels<true>, pixels, *s, job->labels);
}

} // namespace xa::superpixels
