// Stage 2 of distance/maths/plan.h on CUDA: finds the nearest site on each side of every boundary
// between two words.
//
// A block takes 32 columns or 32 rows, one to a lane, and cuts their words into *shares*, one to a
// warp. Each warp finds the first and last site of its share. From the others' results it learns
// the nearest sites outside its share, and then sweeps the share in both directions.
#include "cuda/distance/stages.cuh"

namespace xa::distance {
namespace {

constexpr unsigned most_shares = 16;
constexpr unsigned many_planes = 16, most_words_of_short_line = 64;
constexpr unsigned words_at_once = 4; // loaded before any store, so that their latencies overlap

template <unsigned shares>
__global__ void __launch_bounds__(shares* warp_size) carry_sites(const xa_plan plan)
{
    __shared__ uint32_t firsts[shares][warp_size], lasts[shares][warp_size];
    const uint32_t column_blocks = plan.columns.pitch / warp_size;
    const bool takes_columns = blockIdx.x < column_blocks;
    const xa_packing packing = takes_columns ? plan.columns : plan.rows;
    const unsigned lane = threadIdx.x, share = threadIdx.y;
    const uint32_t line = (blockIdx.x - (takes_columns ? 0 : column_blocks)) * warp_size + lane;
    const uint32_t length = xa_divide_up(packing.count, shares), pitch = packing.pitch;
    const uint32_t begin = min(share * length, packing.count);
    const uint32_t end = min(begin + length, packing.count);
    const uint32_t* words = packing.words + line;
    uint32_t* before = packing.before + line;
    uint32_t* after = packing.after + line;

    await_previous_kernel();
    uint32_t first = XA_NO_SITE, last = XA_NO_SITE;
#pragma unroll 4
    for (uint32_t k = begin; k < end; k++) {
        first = min(first, xa_first_site(words[k * pitch], k, XA_NO_SITE));
        last = xa_last_site(words[k * pitch], k, last);
    }
    firsts[share][lane] = first;
    lasts[share][lane] = last;
    __syncthreads();

    // XA_NO_SITE is above every site as an unsigned number, and below every site as a signed one.
    // So it loses both in the unsigned min and in the signed xa_max.
    first = last = XA_NO_SITE;
    for (unsigned other = 0; other < share; other++)
        last = xa_max(last, lasts[other][lane]);
    for (unsigned other = share + 1; other < shares; other++)
        first = min(first, firsts[other][lane]);
    if (share == 0)
        before[0] = after[packing.count * pitch] = XA_NO_SITE;
    for (uint32_t batch = begin; batch < end; batch += words_at_once) {
        const auto mirrored = [&](uint32_t k) { return begin + end - 1 - k; };
        uint32_t forth[words_at_once], back[words_at_once];
#pragma unroll
        for (uint32_t i = 0; i < words_at_once; i++) {
            const uint32_t k = min(batch + i, end - 1);
            forth[i] = words[k * pitch];
            back[i] = words[mirrored(k) * pitch];
        }
#pragma unroll
        for (uint32_t i = 0, k = batch; i < words_at_once && k < end; i++, k++) {
            before[(k + 1) * pitch] = last = xa_last_site(forth[i], k, last);
            after[mirrored(k) * pitch] = first = xa_first_site(back[i], mirrored(k), first);
        }
    }
}

} // namespace

xa_status carry(xa_engine* engine, const xa_plan& plan)
{
    const unsigned blocks = (plan.columns.pitch + plan.rows.pitch) / warp_size;
    // Many planes fill the GPU as they are.
    if (plan.planes >= many_planes &&
        xa_umax(plan.tiles_x, plan.tiles_y) <= most_words_of_short_line)
        return launch(engine, carry_sites<2>, {blocks, {warp_size, 2}}, plan);
    return launch(engine, carry_sites<most_shares>, {blocks, {warp_size, most_shares}}, plan);
}

} // namespace xa::distance
