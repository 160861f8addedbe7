// The passes along y and z of distance/maths/offers.h. A block takes 32 lines side by side, one for
// each lane.
//
// A line is cut into *segments* of 16 pixels, and the cheapest offer of each is noted. Then the
// warps find the best offer for the pixel at the start of each segment, its *anchor*. They read
// only those segments whose cheapest offer could win, and on long lines they bisect: two solved
// anchors bound the search for the one halfway. Last, a thread holds a segment in registers, and
// tries on all its pixels each offer between those of its two anchors. Along a line these ranges
// follow one another, so whatever the sites, a segment tries about 16 offers on average.
//
// Each of these *stages* needs the last one's results for the whole line. Where a few long lines
// would leave the GPU idle, several blocks share them, and each stage is a launch of its own.
#include "cuda/distance/store.cuh"

namespace xa::distance {
namespace {

constexpr int segment = 16;

// Chosen on an H100, with porous masks, segmentations and single objects of 400³ to 512³.
constexpr int most_warps = 8;
constexpr int most_unbounded_anchors = 64; // more than this get a coarser level first
constexpr int tried_together = 4;          // offers whose loads overlap
constexpr int blocks_per_multiprocessor = 4;

constexpr size_t most_shared_bytes = 32 << 10; // more would crowd the offers out of the cache

// What is noted for each segment. The last three only to other values, where a *change* is a pixel
// that differs from the one before it on the line.
enum Note { anchor, cheapest, changes, change_before, change_after, most_notes };

// Each bisection is one more stage, from `bisecting` on.
enum Stage { every_stage, noting, anchoring, bisecting };

struct Lines {
    xa_image offers;
    bool along_z;
    int length, segments, note_words;
    int bisections; // the first anchors to be solved are 2^bisections segments apart
    int stage;      // that this launch does
    unsigned count;
    uint32_t x_bits; // of an offered site's index
    // An offer of cost c from d pixels away costs scale c + weight d², or as the other metrics say.
    uint64_t scale, weight;
    uint32_t* unshared_notes; // by note, segment and line; null if they are in shared memory
};

template <typename Cost, bool euclidean, bool with_sites>
class Line {
public:
    __device__ Line(const xa_distance_job& job, const Lines& lines) : job(job), lines(lines)
    {
        // Lanes past the last line repeat it, and store nothing.
        const unsigned own = blockIdx.x * warp_size + threadIdx.x,
                       index = min(own, lines.count - 1);
        is_real = own == index;
        xa_image starts = job.image;
        (lines.along_z ? starts.depth : starts.height) = 1;
        start = xa_voxel_at(&starts, index);
        offers = &XA_PIXEL(uint32_t, lines.offers, start);
        offer_pitch = uint32_t(step_of(lines.offers) / sizeof(uint32_t));
        notes = lines.unshared_notes ? lines.unshared_notes + index
                                     : dynamic_shared<uint32_t>() + threadIdx.x;
        note_pitch = lines.unshared_notes ? lines.count : warp_size;
    }

    __device__ void solve()
    {
        for (int k = worker(); is_due(noting) && k < lines.segments; k += workers()) {
            if (has_anchors())
                note(cheapest, k) = cheapest_offer(k);
            if (job.to_other)
                note(changes, k) = read_changes(k * segment);
        }
        __syncthreads();
        if (job.to_other && is_due(anchoring))
            carry_changes();
        if (has_anchors())
            solve_anchors();
        __syncthreads();
        if (is_due(bisecting + lines.bisections))
            for (int k = worker(); k < lines.segments; k += workers())
                solve_segment(k);
    }

private:
    // The least cost of each pixel of a segment so far, and where on the line it comes from.
    struct Best {
        Cost costs[segment];
        int from[segment];

        __device__ __forceinline__ void consider(int i, Cost cost, int position, bool wins_ties)
        {
            if (with_sites && (cost < costs[i] || (wins_ties && cost == costs[i])))
                from[i] = position;
            costs[i] = min(costs[i], cost);
        }
    };

    // The warps that share these lines.
    __device__ static int worker() { return blockIdx.y * blockDim.y + threadIdx.y; }
    __device__ static int workers() { return gridDim.y * blockDim.y; }

    __device__ bool is_due(int stage) const
    {
        return lines.stage == every_stage || lines.stage == stage;
    }

    // On a short line it is quicker to try every offer.
    __device__ bool has_anchors() const { return lines.segments > 2; }

    __device__ ptrdiff_t step_of(const xa_image& image) const
    {
        return lines.along_z ? image.slice_stride : image.stride;
    }

    __device__ xa_voxel voxel_at(int position) const
    {
        return {start.x, lines.along_z ? start.y : position, lines.along_z ? position : start.z,
                start.item};
    }

    // Past the line's end it repeats the last offer, which from there can never win.
    __device__ __forceinline__ uint32_t offer_at(int position) const
    {
        return offers[size_t{offer_pitch} * unsigned(min(position, lines.length - 1))];
    }

    __device__ uint32_t& note(Note kind, int k) const
    {
        return notes[size_t{note_pitch} * unsigned(kind * (lines.segments + 1) + k)];
    }

    // What an offer costs a pixel at the same position. A missing one costs more than any real
    // site.
    __device__ __forceinline__ Cost cost_of(uint32_t offer) const
    {
        uint64_t cost = offer;
        if (with_sites) {
            const uint32_t dx = xa_apart(offer & ((1u << lines.x_bits) - 1), start.x);
            const uint32_t dy = lines.along_z ? xa_apart(offer >> lines.x_bits, start.y) : 0;
            cost = xa_cost(&job.measure, dx, dy);
        }
        return offer == XA_NO_OFFER ? Cost(job.measure.highest + 1)
                                    : Cost(cost) * Cost(lines.scale);
    }

    __device__ __forceinline__ Cost moved_by(Cost cost, int offset) const
    {
        if (euclidean)
            return cost + Cost(lines.weight) * Cost(offset) * Cost(offset);
        return job.measure.shift ? Cost(xa_chessboard_with(&job.measure, cost, abs(offset)))
                                 : cost + abs(offset);
    }

    // An offer's cost does not depend on its position, so the note need not keep that.
    __device__ uint32_t cheapest_offer(int k) const
    {
        uint32_t best = XA_NO_OFFER;
#pragma unroll
        for (int i = 0; i < segment; i++) {
            const uint32_t offer = offer_at(k * segment + i);
            best = (with_sites ? cost_of(offer) < cost_of(best) : offer < best) ? offer : best;
        }
        return best;
    }

    struct Winner {
        Cost cost;
        int position;
    };

    // Of equals the first wins.
    __device__ __forceinline__ Winner better_in_segment(Winner known, int k, int at) const
    {
        Cost least = ~Cost(0);
        int best = 0;
#pragma unroll
        for (int i = 0; i < segment; i++) {
            const Cost cost = moved_by(cost_of(offer_at(k * segment + i)), k * segment + i - at);
            best = cost < least ? i : best;
            least = min(least, cost);
        }
        const int position = k * segment + best;
        const bool wins = least < known.cost || (least == known.cost && position < known.position);
        return wins ? Winner{least, position} : known;
    }

    // Calls visit(k, the least that its offers can cost the pixel `at`) for the segments from `low`
    // to `high`, outwards from that pixel, until their distance alone costs more than `limit`.
    template <typename Visit>
    __device__ __forceinline__ void walk_out(int at, int low, int high, const Cost& limit,
                                             Visit visit) const
    {
        const int middle = xa_clamp(at / segment, low, high);
#pragma unroll 1
        for (int step = 1, k = middle; step >= -1; step -= 2, k = middle - 1)
#pragma unroll 1
            for (; k >= low && k <= high; k += step) {
                const int apart = max(max(k * segment - at, at - (k * segment + segment - 1)), 0);
                if (moved_by(0, apart) > limit)
                    break;
                // A dearer offer can still be better in the chessboard's bits that break ties.
                const Cost least = moved_by(cost_of(note(cheapest, k)), apart);
                visit(k, euclidean ? least : least >> job.measure.shift << job.measure.shift);
            }
    }

    // The position of the best offer for the pixel `at`, which is known to be from `low` to `high`.
    // The most promising segment goes first, as its winner rules out most others.
    __device__ int search(int at, int low, int high) const
    {
        Winner promise = {~Cost(0), low / segment};
        walk_out(at, low / segment, high / segment, promise.cost, [&](int k, Cost least) {
            promise = least < promise.cost ? Winner{least, k} : promise;
        });
        if (low == high || promise.cost > job.measure.highest)
            return low;
        Winner best = better_in_segment({~Cost(0), 0}, promise.position, at);
        walk_out(at, low / segment, high / segment, best.cost, [&](int k, Cost least) {
            if (least <= best.cost && k != promise.position)
                best = better_in_segment(best, k, at);
        });
        return min(best.position, lines.length - 1);
    }

    // The last anchor is the line's last pixel.
    __device__ void solve_anchors() const
    {
        const int last = lines.segments, end = lines.length - 1;
        int step = 1 << lines.bisections;
        for (int n = worker(); is_due(anchoring) && n <= xa_divide_up(last, step); n += workers()) {
            const int k = min(n * step, last);
            note(anchor, k) = search(min(k * segment, end), 0, end);
        }
        for (int stage = bisecting; (step /= 2) > 0; stage++) {
            __syncthreads();
            const int count = is_due(stage) ? (last - 1) / step : 0;
            for (int n = 2 * worker() + 1; n <= count; n += 2 * workers()) {
                const int k = n * step;
                const int low = note(anchor, k - step), high = note(anchor, min(k + step, last));
                note(anchor, k) = search(k * segment, low, max(low, high));
            }
        }
    }

    // A bit for each change in the segment from `first`.
    template <typename Pixel>
    __device__ __forceinline__ uint32_t read_changes(int first) const
    {
        const char* line = reinterpret_cast<const char*>(&XA_PIXEL(Pixel, job.image, start));
        const auto value = [&](int at) {
            return *reinterpret_cast<const Pixel*>(line + xa_clamp(at, 0, lines.length - 1) *
                                                              step_of(job.image));
        };
        uint32_t bits = 0;
        Pixel before = value(first - 1);
#pragma unroll
        for (int i = 0; i < segment; i++) {
            const Pixel own = value(first + i);
            bits |= uint32_t(own != before) << i;
            before = own;
        }
        return bits;
    }

    __device__ uint32_t read_changes(int first) const
    {
        return job.pixel_bytes == 1   ? read_changes<uint8_t>(first)
               : job.pixel_bytes == 2 ? read_changes<uint16_t>(first)
                                      : read_changes<uint32_t>(first);
    }

    // Notes for each segment the last change before it and the first after it, or 0 for none.
    // Each warp takes a share of the segments, and first looks for the changes on both sides of it.
    __device__ void carry_changes() const
    {
        const auto last_in = [&](int k, uint32_t otherwise) {
            const uint32_t bits = note(changes, k);
            return bits ? k * segment + xa_highest_bit(bits) : otherwise;
        };
        const auto first_in = [&](int k, uint32_t otherwise) {
            const uint32_t bits = note(changes, k);
            return bits ? k * segment + xa_lowest_bit(bits) : otherwise;
        };
        const int share = xa_divide_up(lines.segments, workers());
        const int begin = worker() * share, end = min(begin + share, lines.segments);
        if (begin >= end)
            return;
        uint32_t before = 0, after = 0;
        for (int k = begin - 1; k >= 0 && !before; k--)
            before = last_in(k, 0);
        for (int k = end; k < lines.segments && !after; k++)
            after = first_in(k, 0);
        for (int k = begin, back = end - 1; k < end; k++, back--) {
            note(change_before, k) = before;
            note(change_after, back) = after;
            before = last_in(k, before);
            after = first_in(back, after);
        }
    }

    // A Euclidean offer at the offset e from the segment's first pixel costs its i-th
    //     c + w (i - e)² = (c + w e²) - 2 w e i + w i²,
    // of which the last term is the same for all offers. So it is put off, and meanwhile w 16²
    // stands in for it, which keeps the rest from going below zero.
    __device__ __forceinline__ void try_offer(Best& best, uint32_t offer, int position,
                                              int first) const
    {
        const int offset = position - first;
        const Cost own = cost_of(offer), weight = Cost(lines.weight);
        const Cost level = moved_by(own, offset) + weight * segment * segment;
        const Cost slope = 2 * weight * Cost(-offset);
#pragma unroll
        for (int i = 0; i < segment; i++)
            best.consider(i, euclidean ? level + slope * i : moved_by(own, offset - i), position,
                          false);
    }

    __device__ __forceinline__ void try_offers(Best& best, int k) const
    {
        int low = has_anchors() ? note(anchor, k) : 0;
        const int high = has_anchors() ? max(low, int(note(anchor, k + 1))) : lines.length - 1;
        // Lanes that read the same position share their loads. Trying more offers does no harm.
        const int least = least_in_warp(low);
        low = greatest_in_warp(high) - least <= tried_together + greatest_in_warp(high - low)
                  ? least
                  : low;
        for (int next = low; next <= high; next += tried_together) {
            uint32_t loaded[tried_together];
#pragma unroll
            for (int i = 0; i < tried_together; i++)
                loaded[i] = offer_at(next + i);
#pragma unroll
            for (int i = 0; i < tried_together; i++)
                try_offer(best, loaded[i], next + i, k * segment);
        }
#pragma unroll
        for (int i = 0; euclidean && i < segment; i++)
            best.costs[i] -= Cost(lines.weight) * (segment * segment - i * i);
    }

    // The pixels across the nearest changes are sites too. `from` holds the complement of their
    // position, which tells them from offers.
    __device__ __forceinline__ void try_changes(Best& best, int k) const
    {
        const uint32_t bits = note(changes, k);
        const int first = k * segment;
        const auto consider = [&](int i, int position) {
            best.consider(i, moved_by(0, first + i - position), ~position,
                          position < max(best.from[i], ~best.from[i]));
        };
        int change = note(change_before, k);
#pragma unroll
        for (int i = 0; i < segment; i++) {
            change = bits >> i & 1 ? first + i : change;
            if (change)
                consider(i, change - 1);
        }
        change = note(change_after, k);
#pragma unroll
        for (int i = segment - 1; i >= 0; i--) {
            if (change)
                consider(i, change);
            change = bits >> i & 1 ? first + i : change;
        }
    }

    // The index that the job wants for the site that a pixel took `from` there.
    __device__ int32_t site_of(int from) const
    {
        xa_voxel site = voxel_at(max(from, ~from));
        if (from >= 0) {
            const uint32_t offer = offer_at(from);
            site.x = offer & ((1u << lines.x_bits) - 1);
            site.y = lines.along_z ? offer >> lines.x_bits : site.y;
        }
        const uint32_t row = (lines.along_z ? uint32_t(site.z) * job.image.height : 0) + site.y;
        return int32_t(row * job.row_span + site.x);
    }

    __device__ __forceinline__ void store(Best& best, int first) const
    {
        const int count = min(lines.length - first, segment);
        Cost bound = 0;
#pragma unroll
        for (const Cost cost : best.costs)
            bound = max(bound, cost);
        const auto for_each = [&](auto put) {
#pragma unroll
            for (int i = 0; i < segment; i++)
                if (i < count)
                    put(best.costs[i]);
        };
        if (!with_sites &&
            store_quickly(job, voxel_at(first), step_of(job.distance), bound, for_each))
            return;
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            xa_store_match(&job, voxel_at(first + i),
                           {best.costs[0], with_sites ? site_of(best.from[0]) : 0});
#pragma unroll
            for (int j = 1; j < segment; j++) { // indexing by i would take them out of registers
                best.costs[j - 1] = best.costs[j];
                best.from[j - 1] = best.from[j];
            }
        }
    }

    __device__ void solve_segment(int k) const
    {
        Best best = {};
#pragma unroll
        for (Cost& cost : best.costs)
            cost = ~Cost(0);
        try_offers(best, k);
        if (job.to_other)
            try_changes(best, k);
        if (is_real)
            store(best, k * segment);
    }

    const xa_distance_job& job;
    const Lines& lines;
    xa_voxel start;
    bool is_real;
    const uint32_t* offers;
    uint32_t* notes;
    uint32_t offer_pitch, note_pitch;
};

template <typename Cost, bool euclidean, bool with_sites>
__global__ void __launch_bounds__(most_warps* warp_size, sizeof(Cost) == 4 && !with_sites ? 4 : 2)
    solve_lines_along(const xa_distance_job job, const Lines lines)
{
    await_previous_kernel();
    Line<Cost, euclidean, with_sites>(job, lines).solve();
}

template <typename Cost, bool euclidean>
auto kernel_for(bool with_sites)
{
    return with_sites ? solve_lines_along<Cost, euclidean, true>
                      : solve_lines_along<Cost, euclidean, false>;
}

Lines lines_of(const xa_distance_job& job, bool along_z)
{
    Lines lines = {};
    lines.along_z = along_z;
    lines.length = along_z ? job.image.depth : job.image.height;
    lines.segments = xa_divide_up(lines.length, segment);
    lines.note_words = (job.to_other ? most_notes : cheapest + 1) * (lines.segments + 1);
    while ((lines.segments - 1) >> lines.bisections >= most_unbounded_anchors)
        lines.bisections++;
    lines.count = static_cast<unsigned>(xa_pixels_in_all(&job.image) / lines.length);
    lines.scale = along_z ? job.measure.weight_plane : 1;
    lines.weight = along_z ? job.measure.weight_z : job.measure.weight_y;
    return lines;
}

// For the notes; 0 if they do not fit.
size_t shared_bytes_of(const Lines& lines)
{
    const size_t bytes = sizeof(uint32_t) * warp_size * size_t(lines.note_words);
    return bytes <= most_shared_bytes ? bytes : 0;
}

} // namespace

size_t words_of_notes(const xa_distance_job& job, bool along_z)
{
    const Lines lines = lines_of(job, along_z);
    return shared_bytes_of(lines) ? 0 : size_t{lines.count} * lines.note_words;
}

xa_status take_offers(xa_engine* engine, const xa_distance_job& job, const xa_distance_job& earlier,
                      bool along_z, uint32_t* notes)
{
    Lines lines = lines_of(job, along_z);
    const size_t shared_bytes = shared_bytes_of(lines);
    lines.offers = earlier.distance;
    lines.x_bits = xa_highest_bit(earlier.row_span);
    lines.unshared_notes = shared_bytes ? nullptr : notes;
    // try_offer adds up a missing offer, an offset and a stand-in, each at most about the highest.
    const bool is_wide = job.measure.highest >= UINT32_MAX / 4;
    const bool with_sites = earlier.step == XA_STEP_OFFER_SITES;
    const auto kernel = job.measure.linear ? kernel_for<uint64_t, false>(with_sites)
                        : is_wide          ? kernel_for<uint64_t, true>(with_sites)
                                           : kernel_for<uint32_t, true>(with_sites);
    const int warps = xa_min(lines.segments, most_warps);
    const int across = xa_divide_up(lines.count, warp_size);
    const int wanted = device_of(engine).multiprocessors * blocks_per_multiprocessor;
    const int along = shared_bytes ? 1 : xa_clamp(wanted / across, 1, lines.segments / warps);
    const int last_stage = along > 1 ? bisecting + lines.bisections : every_stage;
    for (lines.stage = along > 1 ? noting : every_stage; lines.stage <= last_stage; lines.stage++)
        XA_TRY(launch(engine, kernel, {dim3(across, along), dim3(warp_size, warps), shared_bytes},
                      job, lines));
    return XA_OK;
}

} // namespace xa::distance
