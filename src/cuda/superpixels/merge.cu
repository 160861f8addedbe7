// Merges regions, as superpixels/maths/proposals.h defines: touching regions exchange offers,
// choose.cu accepts the best pairs, and their cells and sums are joined.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

constexpr int cells_per_thread = 4;

__global__ void propose_merges(XA_SP_BATCH_STATE batch, int target)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const auto [x, y] = cell_of_thread();
    const int32_t a = xa_sp_label_at(&s, x, y);
    const int32_t right = xa_sp_label_at(&s, x + 1, y), below = xa_sp_label_at(&s, x, y + 1);
    if (s.tally->regions <= target || a == XA_SP_NONE)
        return;
    const auto is_other = [a](int32_t label) { return label != a && label != XA_SP_NONE; };
    // Visits `right` and then `below`, where each is another region. With one call for both, lanes
    // that need different directions run it together, so a warp mostly runs it once.
    for (int32_t b = is_other(right) ? right : below; is_other(b); b = b == below ? a : below)
        xa_sp_exchange_offers(&s, a, b);
}

// The first `region_blocks` blocks join the sums and refit, which is slow and so starts first. The
// others relabel the cells.
__global__ void __launch_bounds__(block_threads)
    apply_merges(XA_SP_BATCH_STATE batch, int region_blocks)
{
    const xa_sp_state s = own_item(batch);
    if (!has_work(s))
        return;
    const int block = blockIdx.x;
    if (block < region_blocks) {
        if (const int index = index_of_thread(); index < s.capacity)
            xa_sp_finish_merge(&s, index, 0);
        return;
    }
    const int first = (block - region_blocks) * block_threads * cells_per_thread + threadIdx.x;
    int32_t targets[cells_per_thread];
    for (int i = 0; i < cells_per_thread; i++) {
        const int cell = first + i * block_threads;
        targets[i] = xa_sp_target_of(&s, cell < s.width * s.height ? s.labels[cell] : XA_SP_NONE);
    }
    for (int i = 0; i < cells_per_thread; i++)
        if (targets[i] != XA_SP_NONE)
            s.labels[first + i * block_threads] = targets[i];
}

} // namespace

xa_status merge(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    XA_TRY(launch_on(engine, s, propose_merges, over_cells(s->width, s->height, block_rows),
                     round->target));
    XA_TRY(choose(engine, s, round));
    const unsigned region_blocks = blocks_for(s->capacity, block_threads);
    const unsigned cell_blocks = blocks_for(s->width * s->height, block_threads * cells_per_thread);
    return launch_on(engine, s, apply_merges, {region_blocks + cell_blocks, block_threads},
                     static_cast<int>(region_blocks));
}

} // namespace xa::superpixels
