// Stage 2: a block takes 32 columns or rows. Its warps share out their words, exchange the first
// and last site of each share, and then sweep their own in both directions.
#include "cuda/distance.cuh"

namespace xa::distance {
namespace {

constexpr unsigned shares = 16;

__global__ void __launch_bounds__(shares* warp_size) carry_sites(const xa_plan plan)
{
    __shared__ uint32_t firsts[shares][warp_size], lasts[shares][warp_size];
    await_previous_kernel();
    const bool takes_columns = blockIdx.x < plan.tiles_x;
    const xa_packing packing = takes_columns ? plan.columns : plan.rows;
    const unsigned lane = threadIdx.x, share = threadIdx.y;
    const uint32_t line = (blockIdx.x - (takes_columns ? 0 : plan.tiles_x)) * warp_size + lane;
    const uint32_t length = xa_divide_up(packing.count, shares), pitch = packing.pitch;
    const uint32_t begin = min(share * length, packing.count);
    const uint32_t end = min(begin + length, packing.count);
    const uint32_t* __restrict__ words = packing.words + line;
    uint32_t* __restrict__ before = packing.before + line;
    uint32_t* __restrict__ after = packing.after + line;

    uint32_t first = XA_NOWHERE, last = XA_NOWHERE;
#pragma unroll 4
    for (uint32_t k = begin; k < end; k++) {
        first = min(first, xa_first_site(words[k * pitch], k, XA_NOWHERE));
        last = xa_last_site(words[k * pitch], k, last);
    }
    firsts[share][lane] = first;
    lasts[share][lane] = last;
    __syncthreads();

    // XA_NOWHERE is above every site when unsigned, and below when signed.
    first = last = XA_NOWHERE;
    for (unsigned other = 0; other < share; other++)
        last = xa_max(last, lasts[other][lane]);
    for (unsigned other = share + 1; other < shares; other++)
        first = min(first, firsts[other][lane]);
    if (share == 0)
        before[0] = after[packing.count * pitch] = XA_NOWHERE;
#pragma unroll 4
    for (uint32_t k = begin; k < end; k++) {
        const uint32_t back = begin + end - 1 - k;
        last = xa_last_site(words[k * pitch], k, last);
        first = xa_first_site(words[back * pitch], back, first);
        before[(k + 1) * pitch] = last;
        after[back * pitch] = first;
    }
}

} // namespace

xa_status carry(xa_engine* engine, const xa_plan& plan)
{
    return launch(engine, carry_sites, {plan.tiles_x + plan.tiles_y, {warp_size, shares}}, plan);
}

} // namespace xa::distance
