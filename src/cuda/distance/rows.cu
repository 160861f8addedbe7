// The pass along x of distance/maths/offers.h. A warp takes 1,024 pixels at a time: a *chunk* of a
// long row, or several short rows. Each lane turns 32 of them into a word of bits, and learns from
// the others what lies on both sides. Then eight lanes write each word's offers.
//
// An *event* is a site or, to other values, a pixel that differs from the one on its left. Each
// pixel's nearest site follows from the last event at or before it and the first one after it.
#include "cuda/distance/stages.cuh"
#include "cuda/runtime/pixels.cuh"

namespace xa::distance {
namespace {

constexpr unsigned warps_per_block = 8;
constexpr uint32_t chunk_pixels = warp_size * warp_size;
constexpr int group = 4; // pixels that a lane writes at once

// A long row is cut into parts for several warps. Where it has no events, each reads all of it.
constexpr int32_t most_parts = 256;

struct Word {
    uint32_t sites, events;
};

template <typename Pixel>
struct Row {
    const xa_distance_job& job;
    const Pixel* pixels;
    uint32_t* offers;
    uint32_t width;  // 0 for a lane past the last row
    uint32_t lanes;  // that share the row
    uint32_t column; // of this lane's word within a chunk

    // This lane's word of the chunk that begins at x0.
    __device__ Word read(uint32_t x0) const
    {
        const uint32_t x = x0 + column, available = x < width ? width - x : 0;
        const uint32_t inside = available >= warp_size ? all_lanes : (1u << available) - 1;
        const Pixels<Pixel> own =
            available ? Pixels<Pixel>::load(pixels + x, available) : Pixels<Pixel>{};
        const uint32_t sites = (own.unlike({}) ^ -uint32_t(job.sites_are_zero)) & inside;
        if (!job.to_other)
            return {sites, sites};
        const uint32_t changes = own.unlike(own.to_the_left()) & inside;
        return {sites, column ? changes
                              : (changes & ~1u) | (available && x && pixels[x] != pixels[x - 1])};
    }

    // These two are for rows of more than a chunk. XA_NO_SITE is above every event when unsigned,
    // and below when signed.
    __device__ uint32_t first_event_from(uint32_t x0) const
    {
        uint32_t found = XA_NO_SITE;
        for (; found == XA_NO_SITE && x0 < width; x0 += chunk_pixels)
            found = least_in_warp(
                xa_first_site(read(x0).events, (x0 + column) / warp_size, XA_NO_SITE));
        return found;
    }

    __device__ uint32_t last_event_before(uint32_t x0) const
    {
        uint32_t found = XA_NO_SITE;
        while (found == XA_NO_SITE && x0 > 0) {
            x0 -= chunk_pixels;
            found = greatest_in_warp(
                int32_t(xa_last_site(read(x0).events, (x0 + column) / warp_size, XA_NO_SITE)));
        }
        return found;
    }

    // Writes the offers of the `group` pixels from x, given their word and the events round it.
    __device__ void write(uint32_t* row, uint32_t x, Word word, uint32_t before,
                          uint32_t after) const
    {
        const uint32_t k = x / warp_size, bit = x % warp_size;
        uint32_t rights[group], values[group];
        uint32_t right = xa_first_site(word.events & ~0u << (group - 1) << 1 << bit, k, after);
#pragma unroll
        for (int i = group - 1; i >= 0; i--) {
            rights[i] = right;
            right = word.events >> bit & 1 << i ? x + i : right;
        }
        uint32_t left = xa_last_site(word.events & ~(~0u << bit), k, before);
#pragma unroll
        for (int i = 0; i < group; i++) {
            left = word.events >> bit & 1 << i ? x + i : left;
            const uint32_t site = word.sites >> bit & 1 << i
                                      ? x + i
                                      : xa_nearer(left - job.to_other, rights[i], x + i);
            // Offers of sites need no cost: the next pass finds those that are past the limit.
            const auto cost = uint32_t(xa_cost_x(&job.measure, xa_apart(site, x + i)))
                              << job.measure.shift;
            values[i] = site >= uint32_t(job.image.width) ? XA_NO_OFFER
                        : job.step == XA_STEP_OFFER_SITES ? site
                                                          : cost;
        }
        const uint32_t available = job.image.width - x;
        if (available >= group && reinterpret_cast<uintptr_t>(row) % sizeof(uint4) == 0) {
            *reinterpret_cast<uint4*>(row + x) = {values[0], values[1], values[2], values[3]};
            return;
        }
#pragma unroll
        for (uint32_t i = 0; i < group; i++)
            if (i < available)
                row[x + i] = values[i];
    }

    // Writes the offers of a chunk, given the events round it. Returns its last event, or `before`.
    __device__ uint32_t offer(uint32_t x0, uint32_t before, uint32_t after) const
    {
        const Word own = read(x0);
        const uint32_t lane = threadIdx.x, k = (x0 + column) / warp_size;
        const uint32_t row_lanes = all_lanes >> (warp_size - lanes) << (lane & -lanes);
        const uint32_t eventful = __ballot_sync(all_lanes, own.events) & row_lanes;
        const uint32_t earlier = eventful & ((1u << lane) - 1), later = eventful & ~1u << lane;
        const uint32_t own_last = xa_last_site(own.events, k, before);
        const uint32_t last = __shfl_sync(all_lanes, own_last, 31 - __clz(earlier | 1));
        const uint32_t first = __shfl_sync(all_lanes, xa_first_site(own.events, k, after),
                                           __ffs(later | 1u << 31) - 1);
        const uint32_t before_word = earlier ? last : before, after_word = later ? first : after;
        const auto address = reinterpret_cast<unsigned long long>(width ? offers : nullptr);
        constexpr uint32_t lanes_in_word = warp_size / group;
#pragma unroll 2
        for (uint32_t source = lane / lanes_in_word; source < warp_size; source += group) {
            const auto from = [&](auto value) { return __shfl_sync(all_lanes, value, source); };
            const Word word = {from(own.sites), from(own.events)};
            const uint32_t left = from(before_word), right = from(after_word);
            const uint32_t x =
                x0 + (source & (lanes - 1)) * warp_size + lane % lanes_in_word * group;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): lanes can exchange only numbers
            if (auto* row = reinterpret_cast<uint32_t*>(from(address));
                row && x < uint32_t(job.image.width))
                write(row, x, word, left, right);
        }
        return __shfl_sync(all_lanes, own_last, 31 - __clz(eventful | 1));
    }
};

template <typename Pixel>
__global__ void __launch_bounds__(warps_per_block* warp_size)
    search_rows(const xa_distance_job job, uint32_t rows, uint32_t lane_shift, uint32_t part_pixels)
{
    await_previous_kernel();
    const uint32_t warp = blockIdx.x * warps_per_block + threadIdx.y, width = job.image.width;
    const uint32_t index = (warp << (5 - lane_shift)) + (threadIdx.x >> lane_shift),
                   lanes = 1u << lane_shift;
    const xa_voxel at = xa_voxel_at(&job.image, min(index, rows - 1) * width);
    const Row<Pixel> row = {job,
                            &XA_PIXEL(const Pixel, job.image, at),
                            &XA_PIXEL(uint32_t, job.distance, at),
                            index < rows ? width : 0,
                            lanes,
                            (threadIdx.x & (lanes - 1)) * warp_size};
    const uint32_t begin = blockIdx.y * part_pixels, end = min(begin + part_pixels, width);
    uint32_t before = row.last_event_before(begin), after = 0;
    for (uint32_t x0 = begin; x0 < end; x0 += chunk_pixels) {
        if (after < x0 + chunk_pixels)
            after = row.first_event_from(x0 + chunk_pixels);
        before = row.offer(x0, before, after);
    }
}

} // namespace

xa_status offer_from_rows(xa_engine* engine, const xa_distance_job& job)
{
    const auto kernel = job.pixel_bytes == 1   ? search_rows<uint8_t>
                        : job.pixel_bytes == 2 ? search_rows<uint16_t>
                                               : search_rows<uint32_t>;
    const auto rows = static_cast<int32_t>(xa_pixels_in_all(&job.image) / job.image.width);
    const int32_t words = xa_min(xa_divide_up(job.image.width, warp_size), warp_size);
    const uint32_t lane_shift = xa_highest_bit(2 * words - 1);
    const int32_t warps = xa_divide_up(rows, warp_size >> lane_shift);
    // Rows are cut only as far as that gives idle warps work.
    const int32_t parts =
        xa_clamp(device_of(engine).multiprocessors * warp_size / warps, 1, most_parts);
    const int32_t chunks = xa_divide_up(job.image.width, chunk_pixels);
    const int32_t part_chunks = xa_divide_up(chunks, parts);
    const dim3 blocks(xa_divide_up(warps, warps_per_block), xa_divide_up(chunks, part_chunks));
    return launch(engine, kernel, {blocks, {warp_size, warps_per_block}}, job, uint32_t(rows),
                  lane_shift, part_chunks * chunk_pixels);
}

} // namespace xa::distance
