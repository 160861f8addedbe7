// Stage 4 of distance/maths/plan.h on CUDA: finds the nearest site of every pixel, a warp to a
// tile.
//
// The warp lists the image columns that can hold a nearest site. For 32 of them at a time, one to a
// lane, it tabulates the vertical cost from each row of the tile to the column's nearest site. Then
// every lane tries each of those columns on its *patch*, the 4×8 pixels that it keeps in registers.
//
// Large images and ratios of spacings that are not simple need 64-bit costs, which take three times
// as long. But most costs within one tile differ by less than 2³², so patches keep only their
// excess over a floor, in 32 bits. A tile for which that is too narrow is solved in two halves.
// With weights in the millions, as for spacings of 0.3f and 0.9f, that is every tile.
#include "cuda/distance/store.cuh"

namespace xa::distance {
namespace {

constexpr int patch_width = 4, patch_height = 8, patches_across = XA_TILE / patch_width;
constexpr int columns_per_lane = 4; // that are loaded together, as sparse sites mean long scans
constexpr int list_capacity = (columns_per_lane + 1) * warp_size;

constexpr unsigned tiles_per_block = 4;

// While columns are tried, at[k][v] belongs to the batch's column k and the tile's row v. `store`
// then reuses it for the results, as at[y][x]. The padding keeps 16-byte accesses to different rows
// in different banks.
template <typename T, bool is_wanted = true>
struct alignas(16) Table {
    T at[is_wanted ? XA_TILE : 1][XA_TILE + 4];

    // A row as entries of another type; half as many if they are twice as wide.
    template <typename Entry>
    __device__ Entry* row(int k)
    {
        return reinterpret_cast<Entry*>(at[k]);
    }
};

template <bool with_nearest>
struct Workspace {
    Table<uint32_t> costs;
    Table<int32_t, with_nearest> sites;
    uint32_t listed[list_capacity]; // the x of each column to try
};

// The best match so far for each pixel of a patch.
template <typename Cost, int height, bool with_nearest>
struct Patch {
    Cost costs[height][patch_width];
    int32_t sites[height][patch_width];

    template <typename Visit>
    __device__ __forceinline__ static void for_each(Visit visit)
    {
#pragma unroll
        for (int v = 0; v < height; v++)
#pragma unroll
            for (int u = 0; u < patch_width; u++)
                visit(u, v);
    }

    // Tries a column whose offsets cost along_x(u) and along_y(v), and whose sites are `offered`.
    template <typename Metric, typename AlongX, typename AlongY>
    __device__ __forceinline__ void try_column(const Metric& metric, AlongX along_x, AlongY along_y,
                                               const int32_t* offered)
    {
        Cost across[patch_width];
#pragma unroll
        for (int u = 0; u < patch_width; u++)
            across[u] = along_x(u);
#pragma unroll
        for (int v = 0; v < height; v++) {
            const Cost down = along_y(v);
            const int32_t site = with_nearest ? offered[v] : 0;
#pragma unroll
            for (int u = 0; u < patch_width; u++) {
                Cost& best = costs[v][u];
                const Cost cost = with_nearest ? metric.combine(across[u], down)
                                               : metric.combine_untied(across[u], down);
                if (with_nearest && (cost < best || (cost == best && site < sites[v][u])))
                    sites[v][u] = site;
                best = cost < best ? cost : best;
            }
        }
    }
};

// Doubles hold Euclidean costs below 2^53 exactly. Where a GPU computes them at half the rate of
// floats, they are twice as fast as 64-bit integers. The weight along x waits for `combine`, whose
// fused multiplication is free.
struct MetricInDoubles {
    using Cost = double;
    static constexpr Cost no_cost = 0x1p62;

    double weight_x, weight_y;

    __device__ static Cost along_x(uint32_t dx) { return double(dx) * dx; }
    __device__ Cost along_y(uint32_t dy) const { return weight_y * dy * dy; }
    __device__ Cost combine(Cost x, Cost y) const { return fma(weight_x, x, y); }
    __device__ Cost combine_untied(Cost x, Cost y) const { return combine(x, y); }
};

template <typename Metric, bool with_nearest>
class Tile {
public:
    using Cost = typename Metric::Cost;
    static constexpr bool is_wide = sizeof(Cost) > sizeof(uint32_t);
    // Unrolled for the few tiles that try thousands of columns, as in the middle of a ring.
    static constexpr int columns_together = with_nearest ? 2 : 4;

    __device__ Tile(const Metric& metric, const xa_distance_job& job, const xa_plan& plan,
                    Workspace<with_nearest>& shared, TilePlace place)
        : metric(metric), job(job), plan(plan), shared(shared), place(place)
    {
    }

    __device__ __forceinline__ void solve(bool in_doubles)
    {
        const xa_site left = line_site(0), right = line_site(1);
        const bool is_all_sites = __all_sync(all_lanes, load_column(x0 + lane).word == ~0u);
        const bool has_work = !is_all_sites && left.x != XA_NO_SITE;
        bound = is_all_sites ? 0 : Metric::no_cost;
        if (has_work)
            narrow_search(left, right, true);
        if constexpr (is_wide) {
            // Without a site, the floor makes every cost the highest there is.
            floor = has_work ? floor_of(left, right) : is_all_sites ? 0 : Metric::no_cost << 32;
            if (has_work && !spans_32_bits())
                return !Metric::is_chessboard && in_doubles
                           ? solve_in_halves(MetricInDoubles{double(job.measure.weight_x),
                                                             double(job.measure.weight_y)})
                           : solve_in_halves(metric);
        }
        solve_at_once(is_all_sites);
    }

private:
    __device__ __forceinline__ xa_column load_column(uint32_t x) const
    {
        return xa_load_column(&plan, first_column + x, y0);
    }

    // The nearest site, in this lane's row, of the line on the tile's left (0) or right (1).
    __device__ __forceinline__ xa_site line_site(uint32_t side) const
    {
        const uint32_t line = place.plane * (plan.tiles_x + 1) + place.x + side;
        return plan.lines[line * plan.line_pitch + y0 + lane];
    }

    // Finds the columns and the bound for the rows of the lanes that take part.
    __device__ __forceinline__ void narrow_search(xa_site left, xa_site right, bool takes_part)
    {
        const auto own = Cost(xa_row_bound(&job.measure, left, right, x0, y0 + lane));
        bound = greatest_in_warp(takes_part ? own : 0);
        first_x = least_in_warp(takes_part ? left.x : UINT32_MAX);
        last_x = greatest_in_warp(takes_part ? right.x : 0);
    }

    // No pixel of the tile costs less. The root of a cost is a length, and each pixel is at most
    // half a tile from one of the two lines. The factor allows for rounding.
    __device__ __forceinline__ Cost floor_of(xa_site left, xa_site right) const
    {
        const auto cost_of = [&](xa_site site, uint32_t x) {
            return metric.cost(xa_apart(site.x, x), xa_apart(site.y, y0 + lane));
        };
        const Cost least = least_in_warp(min(cost_of(left, x0), cost_of(right, x0 + XA_TILE)));
        const float length =
            0.99999f * sqrtf(float(least)) - sqrtf(float(metric.along_x(XA_TILE / 2)));
        return length > 0 ? min(Cost(length * length), bound) : 0;
    }

    // Whether every cost that is tried is less than 2³² above the floor. A listed column has a site
    // within `bound` of some pixel, and no other pixel is more than the tile's diagonal farther.
    __device__ __forceinline__ bool spans_32_bits() const
    {
        const float length =
            1.00001f * sqrtf(float(bound)) + sqrtf(float(metric.cost(XA_TILE, XA_TILE)));
        return !job.measure.linear && length * length - float(floor) < 4.29e9f;
    }

    // Sums wrap round in 32 bits, and come out right once the floor is taken off.
    __device__ __forceinline__ void solve_at_once(bool is_all_sites)
    {
        const distance::Metric<uint32_t, Metric::is_chessboard> narrow = {metric.measure};
        const uint32_t patch_y = lane / patches_across * patch_height;
        Patch<uint32_t, patch_height, with_nearest> patch;
        patch.for_each([&](int u, int v) {
            patch.costs[v][u] = is_all_sites ? 0 : UINT32_MAX;
            patch.sites[v][u] = (y0 + patch_y + v) * job.row_span + x0 + patch_x + u;
        });
        try_columns(narrow, 0, [&](uint32_t x, int entry) {
            patch.try_column(
                narrow,
                [&](int u) {
                    return narrow.along_x(xa_apart(x0 + patch_x + u, x)) - uint32_t(floor);
                },
                [&](int v) { return shared.costs.at[entry][patch_y + v]; },
                shared.sites.at[with_nearest ? entry : 0] + patch_y);
        });
        // The patches pass through shared memory, so that the warp can store whole rows of the
        // tile, coalesced, whatever the output's alignment.
        patch.for_each([&](int u, int v) {
            shared.costs.at[patch_y + v][patch_x + u] = patch.costs[v][u];
            if constexpr (with_nearest)
                shared.sites.at[patch_y + v][patch_x + u] = patch.sites[v][u];
        });
        __syncwarp();
        store(0, XA_TILE, [&](int row) { return floor + shared.costs.at[row][lane]; });
    }

    template <typename Wide>
    __device__ __forceinline__ void solve_in_halves(const Wide& wide)
    {
        using WideCost = typename Wide::Cost;
        constexpr int height = patch_height / 2, half = XA_TILE / 2;
        const uint32_t first_row = lane / patches_across * height; // of the patch, within a half
#pragma unroll 1
        for (uint32_t top = 0; top < XA_TILE; top += half) {
            narrow_search(line_site(0), line_site(1), lane - top < half);
            Patch<WideCost, height, with_nearest> patch = {};
            patch.for_each([&](int u, int v) { patch.costs[v][u] = Wide::no_cost; });
            try_columns(wide, top, [&](uint32_t x, int entry) {
                const WideCost* down = shared.costs.template row<WideCost>(entry) + first_row;
                patch.try_column(
                    wide, [&](int u) { return wide.along_x(xa_apart(x0 + patch_x + u, x)); },
                    [&](int v) { return down[v]; },
                    shared.sites.at[with_nearest ? entry : 0] + first_row);
            });
            // The low words of the costs go into the table's upper half, and the high words below.
            patch.for_each([&](int u, int v) {
                const auto cost = uint64_t(patch.costs[v][u]);
                shared.costs.at[first_row + v][patch_x + u] = uint32_t(cost);
                shared.costs.at[first_row + v + half][patch_x + u] = uint32_t(cost >> 32);
                if constexpr (with_nearest)
                    shared.sites.at[first_row + v][patch_x + u] = patch.sites[v][u];
            });
            __syncwarp();
            store(top, half, [&](int row) {
                return Cost{shared.costs.at[row + half][lane]} << 32 | shared.costs.at[row][lane];
            });
            __syncwarp();
        }
    }

    // Calls visit(x, its row of the tables) for each column that can matter. The tables begin at
    // the tile's row `top`.
    template <typename Costs, typename Visit>
    __device__ __forceinline__ void try_columns(const Costs& costs, uint32_t top, Visit visit)
    {
        for (uint32_t first = first_x; first <= last_x;) {
            int count = 0;
            for (; first <= last_x && count < warp_size; first += columns_per_lane * warp_size)
                count = list_columns(first, last_x, count);
            __syncwarp();
            for (int done = 0; done < count; done += warp_size) {
                const int batch = min(count - done, warp_size);
                tabulate(costs, shared.listed[done + min(int(lane), batch - 1)], top);
                __syncwarp();
#pragma unroll columns_together
                for (int k = 0; k < batch; k++)
                    visit(shared.listed[done + k], k);
                __syncwarp();
            }
        }
    }

    // Appends to `listed` those of the next 128 columns from `first` that have a site within the
    // cost `bound` of the tile. Returns the new count.
    __device__ __forceinline__ int list_columns(uint32_t first, uint32_t last, int count)
    {
        xa_column columns[columns_per_lane];
#pragma unroll
        for (int k = 0; k < columns_per_lane; k++)
            columns[k] = load_column(min(first + k * warp_size + lane, last));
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
    // for as many rows of the tile as fit, from `top` on. Rises and falls (see xa_site_row) are
    // counted on from row to row, which is cheaper than searching the word for bits each time.
    template <typename Costs>
    __device__ __forceinline__ void tabulate(const Costs& costs, uint32_t x, uint32_t top)
    {
        using Entry = typename Costs::Cost;
        constexpr int group = 8, rows = XA_TILE * sizeof(uint32_t) / sizeof(Entry);
        const xa_column column = load_column(x);
        const uint32_t y = y0 + top, word = column.word >> top;
        uint32_t rise = y - 1 - xa_last_site(column.word & ~(~0u << top), place.y, column.above);
#pragma unroll
        for (int first = 0; first < rows; first += group) {
            uint32_t falls[group];
            falls[group - 1] = xa_fall(column, y + first + group - 1);
#pragma unroll
            for (int i = group - 2; i >= 0; i--)
                falls[i] = word & 1u << (first + i) ? 0 : falls[i + 1] + 1;
#pragma unroll
            for (int i = 0, row = first; i < group; i++, row++) {
                rise = word & 1u << row ? 0 : rise + 1;
                shared.costs.template row<Entry>(lane)[row] = costs.along_y(min(rise, falls[i]));
                if constexpr (with_nearest)
                    shared.sites.at[lane][row] =
                        xa_site_row(y + row, rise, falls[i]) * job.row_span + x;
            }
        }
    }

    // Writes `count` rows of this lane's column of the results, from the tile's row `first` on.
    template <typename CostAt>
    __device__ __forceinline__ void store(int32_t first, int32_t count, CostAt cost_at) const
    {
        xa_voxel top = place.pixel(job.image, lane);
        top.y += first;
        const int32_t rows = top.x < job.image.width ? xa_min(job.image.height - top.y, count) : 0;
        const auto for_each = [&](auto put) {
#pragma unroll 8
            for (int32_t row = 0; row < rows; row++)
                put(cost_at(row));
        };
        const bool has_distances = store_quickly(job, top, job.distance.stride, bound, for_each);
        if (has_distances && with_nearest && job.naming == XA_SITE_INDEX) {
            char* pixel = reinterpret_cast<char*>(&XA_PIXEL(int32_t, job.nearest, top));
#pragma unroll 8
            for (int32_t row = 0; row < rows; row++, pixel += job.nearest.stride)
                *reinterpret_cast<int32_t*>(pixel) =
                    cost_at(row) <= job.measure.limit ? shared.sites.at[row][lane] : -1;
        } else if (!has_distances || with_nearest) {
            for (int32_t row = 0; row < rows; row++)
                xa_store_match(&job, {top.x, top.y + row, top.z, top.item},
                               {cost_at(row), with_nearest ? shared.sites.at[row][lane] : 0});
        }
    }

    const Metric& metric;
    const xa_distance_job& job;
    const xa_plan& plan;
    Workspace<with_nearest>& shared;
    const TilePlace place;
    const uint32_t x0 = place.x * XA_TILE, y0 = place.y * XA_TILE;
    const uint32_t first_column = place.plane * plan.tiles_x * XA_TILE; // among those of all planes
    const uint32_t lane = threadIdx.x;
    const uint32_t patch_x = lane % patches_across * patch_width;
    uint32_t first_x = 1, last_x = 0; // the columns that can hold a nearest site
    Cost floor = 0, bound = 0;        // of the tile's costs
};

// With room for five blocks the halves spill, and take up to half as long again.
template <typename Metric, bool with_nearest>
__global__ void __launch_bounds__(tiles_per_block* warp_size,
                                  sizeof(typename Metric::Cost) > 4 && !with_nearest ? 4 : 0)
    solve(const Metric metric, const xa_distance_job job, const xa_plan plan, bool in_doubles)
{
    __shared__ Workspace<with_nearest> workspaces[tiles_per_block];
    const TilePlace place(plan, blockIdx.x * tiles_per_block + threadIdx.y);
    await_previous_kernel();
    if (place.plane < plan.planes)
        Tile<Metric, with_nearest>(metric, job, plan, workspaces[threadIdx.y], place)
            .solve(in_doubles);
}

} // namespace

xa_status solve_tiles(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan)
{
    constexpr uint64_t exact_in_double = UINT64_C(1) << 53;
    const bool in_doubles =
        device_of(engine).has_fast_doubles && job.measure.highest < exact_in_double;
    return with_metric(job.measure, [&](auto metric) {
        using Metric = decltype(metric);
        const unsigned blocks = xa_divide_up(tile_count(plan), tiles_per_block);
        return launch(engine, xa_needs_sites(&job) ? solve<Metric, true> : solve<Metric, false>,
                      {blocks, {warp_size, tiles_per_block}}, metric, job, plan, in_doubles);
    });
}

} // namespace xa::distance
