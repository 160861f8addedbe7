// A scanned level's search of every label, as stereo/maths/scan.h defines. A thread block takes a
// *span* of nodes in a row, and a warp one node at a time. First they find all the span's data
// costs, from two bands of descriptors in shared memory: the nodes' own columns, and the columns of
// the other view that those can match. Then they choose the candidates of all but the two end
// nodes, which only advise their neighbours.
//
// In each round a lane tries four consecutive places, so that every column that it loads serves
// several of them.
#include "cuda/stereo/stages.cuh"

#include "stereo/maths/scan.h"

namespace xa::stereo {
namespace {

constexpr int places_per_lane = 4, places_per_round = places_per_lane * warp_size;
constexpr int margin = 4;           // places on either side, for shears
constexpr int wide = 4, narrow = 2; // how many of a node's own columns a lane holds at once
constexpr int warps = 8;

// The descriptors of one column in a node's four strips, in the order for places. Level 1 has two
// strips, and zeros for the others.
using Column = uint4;
using Costs = Packed<uint16_t, places_per_lane>;

// Where a column of the other view's band is stored. Lanes read four columns apart, so a gap after
// every four spreads their accesses over the banks of shared memory.
__host__ __device__ int spread(int column)
{
    return column + (column >> 2);
}

// The layout of shared memory: the costs of every node and place, and then the two bands. Once the
// costs are known, each warp's keys take the bands' memory.
struct Span {
    int nodes, own_columns, rounds;

    // Limits the span so that it all fits in 64 KiB.
    static Span of(int level, int labels)
    {
        const int rounds = xa_divide_up(labels, places_per_round);
        const int nodes = xa_min(rounds > 4 ? warps : 2 * warps, 512 >> level);
        return {nodes, nodes << level, rounds};
    }

    __host__ __device__ int groups() const { return rounds * warp_size; } // of places, in a node
    __host__ __device__ int other_columns() const
    {
        return own_columns + rounds * places_per_round + 2 * margin;
    }
    size_t bytes() const
    {
        return sizeof(Costs) * nodes * groups() +
               sizeof(Column) * xa_max(own_columns + spread(other_columns()), warps * groups());
    }

    __device__ Costs* costs(int node) const { return dynamic_shared<Costs>() + node * groups(); }
    __device__ Column* own() const { return reinterpret_cast<Column*>(costs(nodes)); }
    __device__ Column* other() const { return own() + own_columns; }
    __device__ int4* keys() const
    {
        return reinterpret_cast<int4*>(own()) + threadIdx.y * groups();
    }
};

__device__ Column load_column(const uint32_t* top, int row_step, int level, int view)
{
    const auto sample = [&](int j) {
        const int strip = xa_stereo_from_top(view, XA_STEREO_STRIPS, j);
        return strip < xa_stereo_sampled_rows(level) ? top[strip * row_step] : 0;
    };
    return make_uint4(sample(0), sample(1), sample(2), sample(3));
}

// Each strip's differences at a lane's places and their margins. The compiler drops those that no
// shear uses.
using Differences = int[XA_STEREO_STRIPS][places_per_lane + 2 * margin];

// Adds to sums[strip][i] the difference between `Width` own columns and the other band's columns
// from `first` + i. If `Width` is `wide`, `first` must be a multiple of 4: then spread(first + i)
// is spread(first) + spread(i), and the offsets are constants.
template <int Width>
__device__ void add_differences(const Column* own, const Column* other, int first,
                                Differences& sums)
{
    constexpr int places = places_per_lane + 2 * margin;
    Column mine[Width];
#pragma unroll
    for (int i = 0; i < Width; i++)
        mine[i] = own[i];
#pragma unroll
    for (int i = 0; i < Width + places - 1; i++) {
        const Column theirs = other[Width == wide ? spread(first) + spread(i) : spread(first + i)];
#pragma unroll
        for (int at = 0; at < places; at++)
            if (i - at >= 0 && i - at < Width) {
                sums[0][at] = xa_stereo_add_difference(sums[0][at], mine[i - at].x, theirs.x);
                sums[1][at] = xa_stereo_add_difference(sums[1][at], mine[i - at].y, theirs.y);
                sums[2][at] = xa_stereo_add_difference(sums[2][at], mine[i - at].z, theirs.z);
                sums[3][at] = xa_stereo_add_difference(sums[3][at], mine[i - at].w, theirs.w);
            }
    }
}

// The same for the own band's columns from `begin` up to `end`.
__device__ void add_columns(const Span& span, int begin, int end, int first, Differences& sums)
{
    if ((begin | end) % wide == 0)
#pragma unroll 1
        for (int i = begin; i < end; i += wide)
            add_differences<wide>(span.own() + i, span.other(), first + i, sums);
    else
#pragma unroll 1
        for (int i = begin; i < end; i += narrow)
            add_differences<narrow>(span.own() + i, span.other(), first + i, sums);
}

// The least keys so far of a block's quarters, by half (in the order for places) and by side.
struct Hints {
    int keys[2][2] = {{INT32_MAX, INT32_MAX}, {INT32_MAX, INT32_MAX}};

    // For the children of node (x, y), with y counted on through the pairs.
    __device__ void store(const Matcher& matcher, int view, int x, int y) const
    {
#pragma unroll
        for (int half = 0; half < 2; half++)
#pragma unroll
            for (int right = 0; right < 2; right++) {
                const int label = xa_stereo_key_label(least_in_warp(keys[half][right]));
                if (threadIdx.x == 0)
                    *xa_stereo_hint(&matcher.job, &matcher.pyramid, view, 2 * x + right,
                                    2 * y + xa_stereo_from_top(view, 2, half)) =
                        static_cast<int16_t>(label);
            }
    }
};

// The data costs of a node whose columns start `offset` into the own band, and whose first place
// is the other view's column `first_match`. The hints have meaning only on the main level.
__device__ Hints find_costs(const xa_stereo_job& job, int view, int index, const Span& span,
                            int offset, int first_match, Costs* costs)
{
    const xa_stereo_level& level = job.levels[index];
    const int side = 1 << index, middle = offset + min(side, 1 << XA_STEREO_HINTED_LEVEL);
    Hints hints;
#pragma unroll 1
    for (int group = static_cast<int>(threadIdx.x); group < span.groups(); group += warp_size) {
        const int first = group * places_per_lane;
        Differences sums = {};
        const auto in_half = [&](int half, int i) {
            return sums[2 * half][margin + i] + sums[2 * half + 1][margin + i];
        };
        add_columns(span, offset, middle, first, sums);
        int lefts[2][places_per_lane];
#pragma unroll
        for (int i = 0; i < 2 * places_per_lane; i++)
            lefts[i % 2][i / 2] = in_half(i % 2, i / 2);
        add_columns(span, middle, offset + side, first, sums);

        Costs found = {};
#pragma unroll
        for (int i = 0; i < places_per_lane; i++) {
            const int match = first_match + first + i, at = margin + i;
            const bool is_inside = xa_stereo_spans(&job, match, side);
            const int matched = xa_stereo_data_cost(
                &level, xa_stereo_best_shear(&sums[0][at], &sums[1][at], &sums[2][at], &sums[3][at],
                                             xa_stereo_room_to_shear(&job, index, match)));
            found.set(i, is_inside ? matched : level.outside_cost);
            if (first + i >= job.options.disparities)
                continue;
            const int label = xa_stereo_label_at(&job, view, first + i);
#pragma unroll
            for (int half = 0; half < 2; half++) {
                int(&keys)[2] = hints.keys[half];
                const int left = lefts[half][i];
                keys[0] = min(keys[0], xa_stereo_hint_key(left, label, is_inside));
                keys[1] =
                    min(keys[1], xa_stereo_hint_key(in_half(half, i) - left, label, is_inside));
            }
        }
        costs[group] = found;
    }
    return hints;
}

// Gives each place of the span's node `node` its score.
__device__ void find_scores(const xa_stereo_job& job, const xa_stereo_level& level, int view,
                            xa_stereo_advice advice, const Span& span, int node)
{
#pragma unroll 1
    for (int group = static_cast<int>(threadIdx.x); group < span.groups(); group += warp_size) {
        const Costs west = span.costs(node - 1)[group], own = span.costs(node)[group],
                    east = span.costs(node + 1)[group];
        const auto score = [&](int i) -> int {
            const int place = places_per_lane * group + i;
            const int found = xa_stereo_score(&level, advice, xa_stereo_label_at(&job, view, place),
                                              west[i], own[i], east[i]);
            return place < job.options.disparities ? found : XA_STEREO_NOT_MINIMUM;
        };
        span.keys()[group] = make_int4(score(0), score(1), score(2), score(3));
    }
    __syncwarp();
}

// Replaces the score at each place by its key.
__device__ void make_keys(const xa_stereo_job& job, int view, const Span& span)
{
    const int lane = static_cast<int>(threadIdx.x);
    int4* places = span.keys();
    int carried = XA_STEREO_NOT_MINIMUM;
#pragma unroll 1
    for (int group = lane; group < span.groups(); group += warp_size) {
        const int4 own = places[group];
        const int from_left = __shfl_up_sync(all_lanes, own.w, 1);
        const int after = group + 1 < span.groups() ? places[group + 1].x : XA_STEREO_NOT_MINIMUM;
        const int scores[] = {lane == 0 ? carried : from_left, own.x, own.y, own.z, own.w, after};
        const auto key = [&](int i) {
            const int place = places_per_lane * group + i;
            const int order = xa_stereo_scan_order(job.options.local_minima, scores[i],
                                                   scores[i + 1], scores[i + 2]);
            return place < job.options.disparities
                       ? xa_stereo_key(order, xa_stereo_label_at(&job, view, place))
                       : INT32_MAX;
        };
        carried = __shfl_sync(all_lanes, own.w, warp_size - 1);
        __syncwarp();
        places[group] = make_int4(key(0), key(1), key(2), key(3));
    }
    __syncwarp();
}

// The least of four keys, less `floor`. That makes smaller keys wrap round to the largest numbers.
__device__ unsigned least_from(int4 four, unsigned floor)
{
    return min(min(four.x - floor, four.y - floor), min(four.z - floor, four.w - floor));
}

// Gives lane i the label of the i-th least key, for i below `count`, and the others 0.
__device__ int best_labels(const Span& span, int count)
{
    const int lane = static_cast<int>(threadIdx.x);
    const int4 first_round = span.keys()[lane];
    unsigned floor = 0;
    int key = 0;
#pragma unroll 1
    for (int slot = 0; slot < count; slot++) {
        unsigned least = least_from(first_round, floor);
#pragma unroll 1
        for (int round = 1; round < span.rounds; round++)
            least = min(least, least_from(span.keys()[round * warp_size + lane], floor));
        const unsigned next = least_in_warp(least) + floor;
        key = lane == slot ? static_cast<int>(next) : key;
        floor = next + 1;
    }
    return xa_stereo_key_label(key);
}

// Chooses and stores the candidates of the span's node `node`, which is (x, y) of its level.
template <int Slots>
__device__ void choose(const Matcher& matcher, Pass pass, const Nodes<Slots>& nodes,
                       const Span& span, int node, int x, int y)
{
    const xa_stereo_job& job = matcher.job;
    const xa_stereo_level& level = job.levels[pass.level];
    const Layer layer = pass.layer();
    const int lane = static_cast<int>(threadIdx.x), stored = node_index(level, x, y);
    const int weight = xa_stereo_weight_towards(&level, matcher.colours(layer, pass.level), x, y,
                                                lane % XA_STEREO_SIDES);
    const xa_stereo_advice advice =
        xa_stereo_advise(&job, &matcher.pyramid, layer.view, pass.level, {x, y, 0, layer.item},
                         __shfl_sync(all_lanes, weight, XA_STEREO_WEST),
                         __shfl_sync(all_lanes, weight, XA_STEREO_EAST));
    find_scores(job, level, layer.view, advice, span, node);
    make_keys(job, layer.view, span);
    const int count = min(level.candidates, job.options.disparities);
    const int label = best_labels(span, count);
    if (lane < Slots) {
        const auto* costs = reinterpret_cast<const uint16_t*>(span.costs(node));
        reinterpret_cast<uint16_t*>(nodes.labels + stored)[lane] = label;
        reinterpret_cast<uint16_t*>(nodes.costs + stored)[lane] =
            lane < count ? costs[xa_stereo_label_at(&job, layer.view, label)]
                         : int{XA_STEREO_VOID_COST};
    }
    if (lane < XA_STEREO_SIDES) {
        reinterpret_cast<uint8_t*>(nodes.weights + stored)[lane] = weight;
        nodes.messages[lane][stored] = {};
    }
}

template <int Slots>
__global__ void __launch_bounds__(warps* warp_size, 3)
    scan_labels(const __grid_constant__ Matcher matcher, Pass pass,
                const __grid_constant__ Nodes<Slots> nodes, const Span span)
{
    await_previous_kernel();
    const xa_stereo_job& job = matcher.job;
    const xa_stereo_level& level = job.levels[pass.level];
    const Layer layer = pass.layer();
    const int warp = static_cast<int>(threadIdx.y), side = 1 << pass.level;
    const int first_x = static_cast<int>(blockIdx.y) * (span.nodes - 2) - 1;
    const int y = static_cast<int>(blockIdx.x); // the rows can be too many for a grid's y
    const auto start_of = [&](int node) {
        return xa_stereo_block_start(&job, max(first_x + node, 0), side);
    };
    const int own_left = start_of(0);
    const int other_left =
        xa_stereo_match(&job, layer.view, own_left, xa_stereo_label_at(&job, layer.view, 0));

    const xa_stereo_blocks row = xa_stereo_blocks_of(&job, &matcher.pyramid, layer.view, pass.level,
                                                     layer.item * level.height + y);
    const auto column = [&](const uint32_t* top, int x) {
        return load_column(top + xa_clamp(x, 0, job.levels[0].width - 1), row.row_step, pass.level,
                           layer.view);
    };
#pragma unroll 1
    for (int i = warp * warp_size + static_cast<int>(threadIdx.x); i < span.other_columns();
         i += warps * warp_size) {
        span.other()[spread(i)] = column(row.other, other_left - margin + i);
        if (i < span.own_columns)
            span.own()[i] = column(row.own, own_left + i);
    }
    __syncthreads();

#pragma unroll 1
    for (int node = warp; node < span.nodes && first_x + node <= level.width; node += warps) {
        const int offset = start_of(node) - own_left;
        const Hints hints = find_costs(job, layer.view, pass.level, span, offset,
                                       other_left + offset, span.costs(node));
        const bool is_own = node > 0 && node < span.nodes - 1 && first_x + node < level.width;
        if (is_own && pass.level == XA_STEREO_MAIN_LEVEL)
            hints.store(matcher, layer.view, first_x + node, layer.item * level.height + y);
    }
    __syncthreads();

#pragma unroll 1
    for (int node = 1 + warp; node < span.nodes - 1 && first_x + node < level.width; node += warps)
        choose(matcher, pass, nodes, span, node, first_x + node, y);
}

template <int Slots>
xa_status scan_into(xa_engine* engine, const Matcher& matcher, Pass pass, const Nodes<Slots>& nodes)
{
    const xa_stereo_job& job = matcher.job;
    const xa_stereo_level& level = job.levels[pass.level];
    const Span span = Span::of(pass.level, job.options.disparities);
    const Grid grid = {
        dim3(level.height, blocks_for(level.width, span.nodes - 2), pass.views * job.items),
        dim3(warp_size, warps), span.bytes()};
    return launch(engine, scan_labels<Slots>, grid, matcher, pass, nodes, span);
}

} // namespace

xa_status scan(xa_engine* engine, const Matcher& matcher, Pass pass)
{
    return with_nodes(matcher, pass,
                      [&](auto nodes) { return scan_into(engine, matcher, pass, nodes); });
}

} // namespace xa::stereo
