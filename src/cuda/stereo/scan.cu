// The top level's search of every label. A warp takes one node. The warps of a thread block share
// two strips of descriptors in shared memory: their nodes' own columns, and the columns of the
// other view that those can match.
//
// A node's possible matches, called places, are numbered from left to right: a place is the label
// in the right view, and disparities − 1 − label in the left. In each round a lane tries four
// consecutive places, so that every column that it loads serves several of them.
#include "cuda/stereo/stages.cuh"

namespace xa::stereo {
namespace {

constexpr int places_per_lane = 4, places_per_round = places_per_lane * warp_size;
constexpr int wide = 8, narrow = 2; // how many of a node's own columns a lane holds at once
constexpr int max_warps = 8;
constexpr int max_own_columns = 256; // per thread block; keeps its shared memory within 64 KiB

// The descriptors of one column in a node's four sampled rows. Level 1 has two, and then zeros.
using Column = uint4;

// Where a column of the other view's strip is stored. Lanes read four columns apart, so a gap after
// every four spreads their accesses over the banks of shared memory.
__host__ __device__ int spread(int column)
{
    return column + (column >> 2);
}

// The layout of shared memory, in units of 16 bytes: the own strip, the other view's strip, and
// then for each warp a cost or key for every place.
struct Strips {
    int warps, own_columns, rounds;

    __host__ __device__ int other_columns() const
    {
        return own_columns + rounds * places_per_round;
    }
    __host__ __device__ int other_begin() const { return own_columns; }
    __host__ __device__ int keys_begin(int warp) const
    {
        return own_columns + spread(other_columns()) + warp * rounds * warp_size;
    }
};

__device__ Column load_column(const xa_stereo_job& job, const uint32_t* descriptors, int level,
                              int x, int y)
{
    const int width = job.levels[0].width;
    const uint32_t* column = descriptors + xa_clamp(x, 0, width - 1);
    const auto sample = [&](int j) {
        return j < xa_stereo_sampled_rows(level)
                   ? column[xa_stereo_sampled_row(level, y, j) * width]
                   : 0;
    };
    return make_uint4(sample(0), sample(1), sample(2), sample(3));
}

__device__ int add_difference(int sum, Column a, Column b)
{
    sum = xa_stereo_add_difference(xa_stereo_add_difference(sum, a.x, b.x), a.y, b.y);
    return xa_stereo_add_difference(xa_stereo_add_difference(sum, a.z, b.z), a.w, b.w);
}

// Adds to sums[i] the difference between `Width` own columns and the other strip's columns from
// `first` + i. If `Width` is `wide`, `first` must be a multiple of 4: then spread(first + i) is
// spread(first) + spread(i), and the offsets are constants.
template <int Width>
__device__ void add_differences(const Column* own, const Column* other, int first,
                                int (&sums)[places_per_lane])
{
    Column mine[Width];
#pragma unroll
    for (int i = 0; i < Width; i++)
        mine[i] = own[i];
#pragma unroll
    for (int i = 0; i < Width + places_per_lane - 1; i++) {
        const Column theirs = other[Width == wide ? spread(first) + spread(i) : spread(first + i)];
#pragma unroll
        for (int place = 0; place < places_per_lane; place++)
            if (i - place >= 0 && i - place < Width)
                sums[place] = add_difference(sums[place], mine[i - place], theirs);
    }
}

// Replaces the cost at each place by its key. Places past the range have void costs.
__device__ void make_keys(const xa_stereo_options& options, int view, int rounds, int4* places)
{
    const int lane = static_cast<int>(threadIdx.x);
    int carried = XA_STEREO_VOID_COST;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const int group = round * warp_size + lane;
        const int4 own = places[group];
        const int from_left = __shfl_up_sync(all_lanes, own.w, 1);
        const int costs[] = {lane == 0 ? carried : from_left,
                             own.x,
                             own.y,
                             own.z,
                             own.w,
                             group + 1 < rounds * warp_size ? places[group + 1].x
                                                            : XA_STEREO_VOID_COST};
        const auto key = [&](int i) {
            const int place = places_per_lane * group + i;
            const int order =
                xa_stereo_scan_order(options.local_minima, costs[i], costs[i + 1], costs[i + 2]);
            const int label = view == XA_STEREO_LEFT ? options.disparities - 1 - place : place;
            return place < options.disparities ? xa_stereo_key(order, label) : INT32_MAX;
        };
        carried = __shfl_sync(all_lanes, own.w, warp_size - 1);
        __syncwarp();
        places[group] = make_int4(key(0), key(1), key(2), key(3));
    }
}

// The warp's least key that is at least `floor`. Subtracting `floor` makes smaller keys wrap round
// to the largest numbers.
__device__ unsigned next_key(const int4* keys, int rounds, unsigned floor)
{
    unsigned least = UINT32_MAX;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const int4 four = keys[round * warp_size + threadIdx.x];
        least = min(min(min(min(least, four.x - floor), four.y - floor), four.z - floor),
                    four.w - floor);
    }
    return least_in_warp(least) + floor;
}

template <int Slots>
__device__ void keep_best(const Matcher& matcher, Pass pass, const Nodes<Slots>& nodes, int x,
                          int y, const int4* keys, int rounds)
{
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    const int lane = static_cast<int>(threadIdx.x), node = node_index(level, x, y);
    const int count = min(level.candidates, matcher.job.options.disparities);
    unsigned floor = 0;
    int key = 0;
    for (int slot = 0; slot < count; slot++) {
        const unsigned next = next_key(keys, rounds, floor);
        key = lane == slot ? static_cast<int>(next) : key;
        floor = next + 1;
    }
    if (lane < Slots) {
        reinterpret_cast<uint16_t*>(nodes.labels + node)[lane] = xa_stereo_key_label(key);
        reinterpret_cast<uint16_t*>(nodes.costs + node)[lane] =
            lane < count ? xa_stereo_scan_cost(xa_stereo_key_energy(key)) : XA_STEREO_VOID_COST;
    }
    if (lane < XA_STEREO_SIDES) {
        const uint32_t* colours = matcher.pyramid.colours[pass.first_view + blockIdx.z][pass.level];
        reinterpret_cast<uint8_t*>(nodes.weights + node)[lane] =
            edge_weight(level, colours, x, y, lane);
        nodes.messages[lane][node] = {};
    }
}

template <int Slots>
__global__ void __launch_bounds__(max_warps* warp_size)
    scan_labels(const __grid_constant__ Matcher matcher, Pass pass,
                const __grid_constant__ Nodes<Slots> nodes, Strips strips)
{
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const xa_stereo_level level = job.levels[pass.level];
    const int view = pass.first_view + static_cast<int>(blockIdx.z),
              labels = job.options.disparities;
    const int lane = static_cast<int>(threadIdx.x), warp = static_cast<int>(threadIdx.y);
    const int side = 1 << pass.level, y = static_cast<int>(blockIdx.y);
    const int own_left =
        xa_stereo_block_start(&job, static_cast<int>(blockIdx.x) * strips.warps, side);
    const int other_left =
        xa_stereo_match(&job, view, own_left, view == XA_STEREO_LEFT ? labels - 1 : 0);

    Column *own = dynamic_shared<Column>(), *other = own + strips.other_begin();
#pragma unroll 1
    for (int i = warp * warp_size + lane; i < strips.other_columns();
         i += strips.warps * warp_size) {
        other[spread(i)] =
            load_column(job, matcher.pyramid.descriptors[!view], pass.level, other_left + i, y);
        if (i < strips.own_columns)
            own[i] =
                load_column(job, matcher.pyramid.descriptors[view], pass.level, own_left + i, y);
    }
    __syncthreads();

    const int x = static_cast<int>(blockIdx.x) * strips.warps + warp;
    const int offset = xa_stereo_block_start(&job, x, side) - own_left;
    if (x >= level.width)
        return;
    int4* places = dynamic_shared<int4>() + strips.keys_begin(warp);
    for (int round = 0; round < strips.rounds; round++) {
        const int first = round * places_per_round + lane * places_per_lane;
        int sums[places_per_lane] = {};
        if (side % wide == 0 && offset % places_per_lane == 0)
            for (int i = offset; i < offset + side; i += wide)
                add_differences<wide>(own + i, other, first + i, sums);
        else
            for (int i = offset; i < offset + side; i += narrow)
                add_differences<narrow>(own + i, other, first + i, sums);
        const auto cost = [&](int i) -> int {
            const int matched = xa_stereo_data_cost(&level, sums[i]);
            const bool inside = xa_stereo_spans(&job, other_left + offset + first + i, side);
            return first + i >= labels ? XA_STEREO_VOID_COST
                   : inside            ? matched
                                       : level.outside_cost;
        };
        places[round * warp_size + lane] = make_int4(cost(0), cost(1), cost(2), cost(3));
    }
    __syncwarp();
    make_keys(job.options, view, strips.rounds, places);
    keep_best(matcher, pass, nodes, x, y, places, strips.rounds);
}

template <int Slots>
xa_status scan_into(xa_engine* engine, const Matcher& matcher, Pass pass, const Nodes<Slots>& nodes)
{
    const xa_stereo_level& level = matcher.job.levels[pass.level];
    const int warps = xa_min(max_warps, max_own_columns >> pass.level);
    const Strips strips = {warps, warps << pass.level,
                           xa_divide_up(matcher.job.options.disparities, places_per_round)};
    const Grid grid = {dim3(xa_divide_up(level.width, warps), level.height, pass.views),
                       dim3(warp_size, warps), sizeof(Column) * strips.keys_begin(warps)};
    return launch(engine, scan_labels<Slots>, grid, matcher, pass, nodes, strips);
}

} // namespace

xa_status scan(xa_engine* engine, const Matcher& matcher, Pass pass)
{
    return with_nodes(matcher, pass,
                      [&](auto nodes) { return scan_into(engine, matcher, pass, nodes); });
}

} // namespace xa::stereo
