// Stage 4 of distance/maths/plan.h on CUDA: finds the nearest site of every pixel, a warp to a
// tile.
//
// The warp lists the image columns that can hold a nearest site. For 32 of them at a time, one to a
// lane, it tabulates the vertical cost from each row of the tile to the column's nearest site. Then
// every lane tries each of those columns on its *patch*, the 4×8 pixels that it keeps in registers.
#include "cuda/distance/stages.cuh"

namespace xa::distance {
namespace {

constexpr int patch_width = 4, patch_height = 8;
constexpr int columns_per_lane = 4; // that are loaded together, as sparse sites mean long scans
constexpr int list_capacity = (columns_per_lane + 1) * warp_size;

template <typename Cost>
constexpr unsigned tiles_per_block = 16 / sizeof(Cost); // within 48 KiB of shared memory

// While columns are tried, at[k][v] belongs to the batch's column k and the tile's row v. `store`
// then reuses it for the results, as at[y][x]. The padding keeps 16-byte accesses to different rows
// in different banks.
template <typename T, bool is_wanted = true>
struct alignas(16) Table {
    T at[is_wanted ? XA_TILE : 1][XA_TILE + 4];
};

template <typename Cost, bool with_nearest>
struct Workspace {
    Table<Cost> costs;
    Table<int32_t, with_nearest> sites;
    uint32_t listed[list_capacity]; // the x of each column to try
};

// sqrtf for a whole number: the hardware's reciprocal root, and one Newton step. sqrtf itself
// branches to a slow routine for zero, which dense sites would take all the time.
__device__ __forceinline__ float root_of_integer(float square)
{
#ifdef __CUDA_ARCH__
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(fmaxf(square, 1)));
    const float root = square * inverse;
    return fmaf(fmaf(-root, root, square), inverse / 2, root);
#else
    return sqrtf(square);
#endif
}

template <typename Metric, bool with_nearest>
class Tile {
public:
    using Cost = typename Metric::Cost;

    __device__ Tile(const Metric& metric, const xa_distance_job& job, const xa_plan& plan,
                    Workspace<Cost, with_nearest>& shared, uint32_t x0, uint32_t y0)
        : metric(metric), job(job), plan(plan), shared(shared), x0(x0), y0(y0)
    {
    }

    __device__ __forceinline__ void solve()
    {
        const xa_site* line = plan.lines + x0 / XA_TILE * plan.line_pitch + y0 + lane;
        const xa_site left = line[0], right = line[plan.line_pitch];
        const bool is_all_sites =
            __all_sync(all_lanes, xa_load_column(&plan, x0 + lane, y0).word == ~0u);
        start_patch(is_all_sites);
        Cost bound = is_all_sites ? 0 : Metric::no_cost;
        if (!is_all_sites && left.x != XA_NO_SITE) {
            bound = greatest_in_warp(Cost(xa_row_bound(&job.measure, left, right, x0, y0 + lane)));
            try_columns(least_in_warp(left.x), greatest_in_warp(right.x), bound);
        }
        store(bound);
    }

private:
    __device__ __forceinline__ void start_patch(bool is_all_sites)
    {
#pragma unroll
        for (int v = 0; v < patch_height; v++)
#pragma unroll
            for (int u = 0; u < patch_width; u++) {
                costs[v][u] = is_all_sites ? 0 : Metric::no_cost;
                sites[v][u] = (y0 + patch_y + v) * job.image.width + x0 + patch_x + u;
            }
    }

    __device__ __forceinline__ void try_columns(uint32_t first, uint32_t last, Cost bound)
    {
        while (first <= last) {
            int count = 0;
            for (; first <= last && count < warp_size; first += columns_per_lane * warp_size)
                count = list_columns(first, last, bound, count);
            __syncwarp();
            for (int done = 0; done < count; done += warp_size) {
                const int batch = min(count - done, warp_size);
                tabulate(shared.listed[done + min(int(lane), batch - 1)]);
                __syncwarp();
#pragma unroll 2
                for (int k = 0; k < batch; k++)
                    try_column(shared.listed[done + k], k);
                __syncwarp();
            }
        }
    }

    // Appends to `listed` those of the next 128 columns from `first` that have a site within the
    // cost `bound` of the tile. Returns the new count.
    __device__ __forceinline__ int list_columns(uint32_t first, uint32_t last, Cost bound,
                                                int count)
    {
        xa_column columns[columns_per_lane];
#pragma unroll
        for (int k = 0; k < columns_per_lane; k++)
            columns[k] = xa_load_column(&plan, min(first + k * warp_size + lane, last), y0);
#pragma unroll
        for (int k = 0; k < columns_per_lane; k++) {
            const uint32_t x = first + k * warp_size + lane;
            const Cost least =
                metric.cost(xa_apart_from_tile(x, x0), xa_column_apart(columns[k], y0));
            const bool is_hopeful = x <= last && xa_has_site(columns[k]) && least <= bound;
            const unsigned hopeful = __ballot_sync(all_lanes, is_hopeful);
            if (is_hopeful)
                shared.listed[count + __popc(hopeful & ((1u << lane) - 1))] = x;
            count += __popc(hopeful);
        }
        return count;
    }

    // Fills this lane's row of the tables with the nearest site of column x, and its vertical cost,
    // for each row of the tile. Rises and falls (see xa_site_row) are counted on from row to row,
    // which is cheaper than searching the word for bits each time.
    __device__ __forceinline__ void tabulate(uint32_t x)
    {
        constexpr int group = 8;
        const xa_column column = xa_load_column(&plan, x, y0);
        uint32_t rise = y0 - 1 - column.above;
#pragma unroll
        for (int top = 0; top < XA_TILE; top += group) {
            uint32_t falls[group];
            falls[group - 1] = xa_fall(column, y0 + top + group - 1);
#pragma unroll
            for (int i = group - 2; i >= 0; i--)
                falls[i] = column.word & 1u << (top + i) ? 0 : falls[i + 1] + 1;
#pragma unroll
            for (int i = 0, row = top; i < group; i++, row++) {
                rise = column.word & 1u << row ? 0 : rise + 1;
                shared.costs.at[lane][row] = metric.along_y(min(rise, falls[i]));
                if constexpr (with_nearest)
                    shared.sites.at[lane][row] =
                        xa_site_row(y0 + row, rise, falls[i]) * job.image.width + x;
            }
        }
    }

    __device__ __forceinline__ void try_column(uint32_t x, int entry)
    {
        Cost along_x[patch_width];
#pragma unroll
        for (int u = 0; u < patch_width; u++)
            along_x[u] = metric.along_x(xa_apart(x0 + patch_x + u, x));
#pragma unroll
        for (int v = 0; v < patch_height; v++)
#pragma unroll
            for (int u = 0; u < patch_width; u++) {
                const Cost along_y = shared.costs.at[entry][patch_y + v];
                const Cost cost = with_nearest ? metric.combine(along_x[u], along_y)
                                               : metric.combine_untied(along_x[u], along_y);
                if constexpr (with_nearest) {
                    const int32_t site = shared.sites.at[entry][patch_y + v];
                    if (cost < costs[v][u] || (cost == costs[v][u] && site < sites[v][u]))
                        sites[v][u] = site;
                }
                costs[v][u] = min(costs[v][u], cost);
            }
    }

    // Writes the results. The patches pass through shared memory, so that the warp can store whole
    // rows of the tile, coalesced, whatever the output's alignment.
    __device__ __forceinline__ void store(Cost bound)
    {
#pragma unroll
        for (int v = 0; v < patch_height; v++)
#pragma unroll
            for (int u = 0; u < patch_width; u++) {
                shared.costs.at[patch_y + v][patch_x + u] = costs[v][u];
                if constexpr (with_nearest)
                    shared.sites.at[patch_y + v][patch_x + u] =
                        costs[v][u] <= Cost(job.measure.limit) ? sites[v][u] : -1;
            }
        __syncwarp();
        const int32_t x = x0 + lane;
        const int32_t rows = x < job.image.width ? xa_min(job.image.height - y0, XA_TILE) : 0;
        if (xa_is_plain(&job, bound) && !job.measure.linear) {
            char* pixel = reinterpret_cast<char*>(XA_ROW(float, job.distance, y0) + x);
#pragma unroll 8
            for (int32_t row = 0; row < rows; row++, pixel += job.distance.stride)
                *reinterpret_cast<float*>(pixel) = root_of_integer(shared.costs.at[row][lane]);
        } else {
            for (int32_t row = 0; row < rows; row++)
                xa_store_distance(&job, x, y0 + row, shared.costs.at[row][lane]);
        }
        if constexpr (with_nearest)
            for (int32_t row = 0; row < rows; row++)
                xa_store_nearest(&job, x, y0 + row, shared.sites.at[row][lane]);
    }

    const Metric& metric;
    const xa_distance_job& job;
    const xa_plan& plan;
    Workspace<Cost, with_nearest>& shared;
    const uint32_t x0, y0;
    const uint32_t lane = threadIdx.x;
    const uint32_t patch_x = lane % (XA_TILE / patch_width) * patch_width;
    const uint32_t patch_y = lane / (XA_TILE / patch_width) * patch_height;
    Cost costs[patch_height][patch_width];
    int32_t sites[patch_height][patch_width];
};

template <typename Metric, bool with_nearest>
__global__ void __launch_bounds__(tiles_per_block<typename Metric::Cost>* warp_size)
    solve(const Metric metric, const xa_distance_job job, const xa_plan plan)
{
    using Cost = typename Metric::Cost;
    __shared__ Workspace<Cost, with_nearest> workspaces[tiles_per_block<Cost>];
    await_previous_kernel();
    const unsigned tile = blockIdx.x * tiles_per_block<Cost> + threadIdx.y;
    const uint32_t tile_x = tile % plan.tiles_x, tile_y = tile / plan.tiles_x;
    if (tile_y < plan.tiles_y)
        Tile<Metric, with_nearest>(metric, job, plan, workspaces[threadIdx.y], tile_x * XA_TILE,
                                   tile_y * XA_TILE)
            .solve();
}

} // namespace

xa_status solve_tiles(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan)
{
    return with_metric(job.measure, [&](auto metric) {
        using Metric = decltype(metric);
        constexpr unsigned warps = tiles_per_block<typename Metric::Cost>;
        const unsigned blocks = xa_divide_up(plan.tiles_x * plan.tiles_y, warps);
        return launch(engine, job.nearest.data ? solve<Metric, true> : solve<Metric, false>,
                      {blocks, {warp_size, warps}}, metric, job, plan);
    });
}

} // namespace xa::distance
