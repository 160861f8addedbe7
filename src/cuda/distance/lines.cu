// Stage 3 of distance/maths/plan.h on CUDA: finds the nearest site of every pixel on a line.
//
// A block takes a line, or part of one. First it solves every 32nd pixel, a warp to a pixel, from
// coarse spacings to fine, so that solved pixels bound the rows that later ones search. Then each
// warp fills in the pixels between two of those, a lane to a pixel.
#include "cuda/distance/stages.cuh"

namespace xa::distance {
namespace {

// Chosen on an H100 with random sites, one site, and circles, from 1920x1080 to 8192x8192.
constexpr int32_t most_warps = 32;
constexpr uint32_t most_unbounded_searches = 48; // more pixels than this get a coarser level first
constexpr uint32_t refinement = 8;               // the ratio of the spacings of two levels
constexpr int rows_per_lane = 4;                 // that a search loads together

template <typename Metric>
struct Line {
    using Cost = typename Metric::Cost;

    const Metric& metric;
    const xa_plan& plan;
    uint32_t index;     // the line is the column x = 32 * index
    uint32_t first_row; // of its plane, among the rows of all
    xa_site* nearest;   // its results, by y

    __device__ uint32_t site_x(uint32_t row) const
    {
        return xa_nearest_in_row(&plan, index, first_row + row);
    }
    __device__ Cost cost_x(uint32_t x) const
    {
        return metric.along_x(xa_apart(x, index * XA_TILE));
    }
    __device__ Cost cost(Cost along_x, uint32_t row, uint32_t y) const
    {
        return metric.combine(along_x, metric.along_y(xa_apart(row, y)));
    }

    // The warp solves pixel y together. It tries the rows from `low` to `high`, outwards from y in
    // both directions, until the vertical distance alone costs more than the best site so far.
    __device__ void search(uint32_t y, int32_t low, int32_t high) const
    {
        const int32_t start = xa_clamp(y, low, high), extent = max(start - low, high - start);
        xa_site site = {XA_NO_SITE, uint32_t(low)};
        Cost best = Metric::no_cost, best_of_all = best;
        for (int32_t reach = 0;
             reach <= extent && metric.cost(0, xa_apart(start, y) + reach) <= best_of_all;
             reach += rows_per_lane / 2 * warp_size) {
#pragma unroll
            for (int k = 0; k < rows_per_lane; k++) {
                const int32_t step = reach + k / 2 * warp_size + threadIdx.x;
                const uint32_t row =
                    k % 2 ? start + min(step, high - start) : max(start - 1 - step, low);
                const uint32_t x = site_x(row);
                const Cost tried = cost(cost_x(x), row, y);
                if (x != XA_NO_SITE && (tried < best || (tried == best && row < site.y))) {
                    best = tried;
                    site = {x, row};
                }
            }
            best_of_all = least_in_warp(best);
        }
        const uint32_t row = least_in_warp(best == best_of_all ? site.y : XA_NO_SITE);
        if (best == best_of_all && site.y == row)
            nearest[y] = site;
    }

    // Solves the pixels between y0 and y0 + 32, given the answers for those two. Only the rows
    // between their sites can win. `bound` is the most that any of these pixels can cost, so a row
    // whose least cost is higher is skipped; each lane tries the others on its own pixel.
    __device__ void fill(uint32_t y0) const
    {
        const xa_site upper = nearest[y0], lower = nearest[y0 + XA_TILE];
        const uint32_t y = y0 + threadIdx.x;
        uint32_t best_row = upper.y;
        Cost best = cost(cost_x(upper.x), upper.y, y);
        const Cost bound = greatest_in_warp(min(best, cost(cost_x(lower.x), lower.y, y)));
        for (uint32_t first = upper.y + 1; first <= lower.y; first += warp_size) {
            const uint32_t row = first + threadIdx.x, x = site_x(min(row, lower.y));
            const Cost along_x = cost_x(x);
            const Cost least = metric.combine(along_x, metric.along_y(xa_apart_from_tile(row, y0)));
            unsigned hopeful =
                __ballot_sync(all_lanes, row <= lower.y && x != XA_NO_SITE && least <= bound);
#pragma unroll 4
            for (int left = __popc(hopeful); left > 0; left--, hopeful &= hopeful - 1) {
                const uint32_t lane = xa_lowest_bit(hopeful);
                const Cost tried = cost(__shfl_sync(all_lanes, along_x, lane), first + lane, y);
                best_row = tried < best ? first + lane : best_row;
                best = min(best, tried);
            }
        }
        if (y != y0)
            nearest[y] = {site_x(best_row), best_row};
    }
};

// Neighbouring parts both solve the pixel where they meet, and write the same answer to it.
template <typename Metric>
__global__ void __launch_bounds__(most_warps* warp_size)
    solve(const Metric metric, const xa_plan plan, int32_t height, uint32_t part_length)
{
    const uint32_t plane = plan.planes > 1 ? blockIdx.x / (plan.tiles_x + 1) : 0;
    const Line<Metric> line = {metric, plan, blockIdx.x - plane * (plan.tiles_x + 1),
                               plane * plan.tiles_y * XA_TILE,
                               plan.lines + blockIdx.x * plan.line_pitch};
    const uint32_t begin = blockIdx.y * part_length;
    const uint32_t length = min(part_length, plan.tiles_y * XA_TILE - begin);
    uint32_t coarsest = XA_TILE;
    while (length / coarsest > most_unbounded_searches)
        coarsest *= refinement;

    // If stage 4 started early, its blocks would crowd onto the few multiprocessors that have room:
    // 15% slower at 1920×1080.
    await_previous_kernel(NextKernel::starts_after);
    for (uint32_t step = coarsest; step >= XA_TILE; step /= refinement) {
        const uint32_t coarser = step * refinement;
        for (uint32_t at = threadIdx.y * step; at <= length; at += blockDim.y * step) {
            const uint32_t above = at & ~(coarser - 1), below = above + coarser;
            const bool is_bounded = step != coarsest;
            if (is_bounded && at == above)
                continue;
            line.search(begin + at, is_bounded ? line.nearest[begin + above].y : 0,
                        is_bounded && below <= length ? line.nearest[begin + below].y : height - 1);
        }
        __syncthreads();
    }
    for (uint32_t at = threadIdx.y * XA_TILE; at < length; at += blockDim.y * XA_TILE)
        line.fill(begin + at);
}

} // namespace

xa_status solve_lines(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan)
{
    // Lines are cut into parts only if there are enough multiprocessors to give each part its own.
    const unsigned lines = plan.planes * (plan.tiles_x + 1);
    const int32_t part_tiles =
        xa_divide_up(plan.tiles_y, xa_max(device_of(engine).multiprocessors / lines, 1));
    const unsigned parts = xa_divide_up(plan.tiles_y, part_tiles);
    const unsigned warps = xa_min(part_tiles + 1, most_warps);
    return with_metric(job.measure, [&](auto metric) {
        return launch(engine, solve<decltype(metric)>, {{lines, parts}, {warp_size, warps}}, metric,
                      plan, job.image.height, uint32_t(part_tiles) * XA_TILE);
    });
}

} // namespace xa::distance
