// The exact sums of a region's values, and of their squares, by channel.
//
// A float adds to only a few of the accumulators' digits, and those of a *group* of 16 exponents
// all to the same ones. So each group is summed by itself, in registers. Integers are one group.
#include "cuda/regions/measure.cuh"
#include "cuda/runtime/sums.cuh"

namespace xa::regions {
namespace {

// For a value whose size is below 2^50: its two halves cannot overflow.
__device__ __forceinline__ int64_t wide_sum_in_warp(int64_t value)
{
    const auto high = static_cast<int32_t>(sum_in_warp(static_cast<uint32_t>(value >> 24)));
    return high * (int64_t{1} << 24) + sum_in_warp(static_cast<uint32_t>(value & 0xffffff));
}

template <bool of_floats, bool with_squares>
struct Group {
    static constexpr bool has_groups = of_floats;
    static constexpr int digit_count = of_floats ? 2 : 1;
    static constexpr int square_count = !with_squares ? 0 : of_floats ? 3 : 2;

    uint32_t least = UINT32_MAX, greatest = 0; // the keys, less the lowest that the type allows
    int64_t digits[2] = {};
    uint64_t squares[3] = {};

    __device__ static int of(uint32_t bits)
    {
        return of_floats ? xa_parts_of_float(bits).place / 16 : 2 * XA_UNITS_DIGIT;
    }

    __device__ static int64_t lowest_key(xa_type type) { return type == XA_U32 ? 0 : INT32_MIN; }

    // What `add_if` takes for a pixel: a float's bits, or an integer's key as `least` has it.
    __device__ static uint32_t sample_of(uint32_t bits, xa_type type)
    {
        return of_floats ? bits : bits - static_cast<uint32_t>(lowest_key(type));
    }

    // Without a branch, so that several rows overlap.
    __device__ void add_if(bool counts, uint32_t sample, xa_type type)
    {
        uint32_t key = sample;
        if constexpr (of_floats) {
            const xa_float_parts parts = xa_parts_of_float(counts ? sample : 0);
            key = static_cast<uint32_t>(parts.key - INT32_MIN);
            xa_add_float_parts(digits, parts);
            xa_add_square_of_parts(squares, parts);
        } else {
            const int64_t value = counts ? sample + lowest_key(type) : 0;
            digits[0] += value;
            xa_add_integer_square(squares, value);
        }
        least = counts ? min(least, key) : least;
        greatest = counts ? max(greatest, key) : greatest;
    }

    __device__ Group in_warp() const
    {
        Group all = {least_in_warp(least), greatest_in_warp(greatest), {}, {}};
        for (int i = 0; i < digit_count; i++)
            all.digits[i] = wide_sum_in_warp(digits[i]);
        for (int i = 0; i < square_count; i++)
            all.squares[i] = wide_sum_in_warp(static_cast<int64_t>(squares[i]));
        return all;
    }

    __device__ void merge(const Group& more)
    {
        least = min(least, more.least);
        greatest = max(greatest, more.greatest);
        for (int i = 0; i < digit_count; i++)
            digits[i] += more.digits[i];
        for (int i = 0; i < square_count; i++)
            squares[i] += more.squares[i];
    }

    __device__ void add_to(const xa_region_sums& sums, int64_t index, int group, xa_type type) const
    {
        xa_intensity_sums& intensity = sums.intensities[index];
        widen_intensity(intensity, least + lowest_key(type), greatest + lowest_key(type));
        add_digits(intensity.digits + group / 2, digits, digit_count);
        if constexpr (with_squares)
            add_digits(sums.squares + index * xa_square_digits(type) + (of_floats ? group : 0),
                       squares, square_count);
    }
};

// In place of a Group, for the sum alone of 8 or 16 bits, as in a region's mean colour. That of one
// patch fits 32 bits, which makes it several times cheaper.
struct NarrowSum {
    static constexpr bool has_groups = false;

    int32_t in_patch = 0;
    int64_t total = 0;

    __device__ static int of(uint32_t) { return 0; }
    __device__ static uint32_t sample_of(uint32_t bits, xa_type) { return bits; }

    __device__ void add_if(bool counts, uint32_t sample, xa_type)
    {
        in_patch += counts ? static_cast<int32_t>(sample) : 0;
    }

    __device__ NarrowSum in_warp() const
    {
        return {0, static_cast<int32_t>(sum_in_warp(static_cast<uint32_t>(in_patch)))};
    }

    __device__ void merge(const NarrowSum& more) { total += more.total; }

    __device__ void add_to(const xa_region_sums& sums, int64_t index, int, xa_type) const
    {
        add_digits(sums.intensities[index].digits + XA_UNITS_DIGIT, &total, 1);
    }
};

template <typename Sums, int count>
struct Channels {
    Sums of[count];

    __device__ void merge(const Channels& more)
    {
        for (int c = 0; c < count; c++)
            of[c].merge(more.of[c]);
    }
};

// The columns of a block's patches, in shared memory so that their rows can be indexed.
using Samples = uint32_t[patch_side][patch_threads];

// The group of one of the pixels that the warp's lanes have in `rows`.
template <typename Sums>
__device__ __forceinline__ int next_group(const Samples& samples, unsigned rows)
{
    if (!Sums::has_groups)
        return Sums::of(0);
    return least_in_warp(rows ? Sums::of(samples[xa_lowest_bit(rows)][threadIdx.x]) : INT32_MAX);
}

// Sums those of the pixels that are of the group, and takes them out of `rows`.
template <typename Sums, int count>
__device__ __forceinline__ Channels<Sums, count> sum_group(const Samples (&samples)[count],
                                                           unsigned& rows, int group, xa_type type)
{
    constexpr unsigned together = 4; // rows whose loads overlap
    Channels<Sums, count> own;
    const unsigned any = union_in_warp(rows), last = xa_highest_bit(any);
    unsigned others = 0;
#pragma unroll 1
    for (unsigned first = xa_lowest_bit(any) / together * together; first <= last;
         first += together)
#pragma unroll
        for (unsigned i = 0; i < together; i++) {
            const bool is_of_group =
                Sums::of(samples[0][first + i][threadIdx.x]) == group || !Sums::has_groups;
            others |= unsigned{!is_of_group} << (first + i);
#pragma unroll
            for (int c = 0; c < count; c++)
                own.of[c].add_if(rows >> first >> i & is_of_group,
                                 samples[c][first + i][threadIdx.x], type);
        }
    rows &= others;
    for (Sums& sums : own.of)
        sums = sums.in_warp();
    return own;
}

// A warp takes `count` channels, which then share the search for the ids.
template <typename Id, typename Sums, int count>
__global__ void __launch_bounds__(patch_threads)
    sum_intensities(const Survey survey, const Patches patches)
{
    __shared__ Samples samples[count];
    const xa_image& values = survey.job.values;
    const int first = static_cast<int>(blockIdx.y) * count;
    await_previous_kernel();
    auto held = hold<Id, Channels<Sums, count>>([&](const Owner<Id>& owner, const auto& more) {
        const int64_t region = survey.region_of(owner);
#pragma unroll
        for (int c = 0; c < count; c++)
            if (region >= 0 && first + c < values.channels)
                more.of[c].add_to(survey.sums, region * values.channels + first + c, owner.part,
                                  values.type);
    });
    patches.for_each<Id>(survey.job.labels, [&](const Patch<Id>& patch) {
#pragma unroll 1
        for (int c = 0; c < count; c++) {
            const auto column = Column<uint32_t, patch_side>::load(
                                    values, patch.top, min(first + c, values.channels - 1))
                                    .with_sign_of(values.type);
#pragma unroll
            for (int row = 0; row < patch_side; row++)
                samples[c][row][threadIdx.x] = Sums::sample_of(column.of[row], values.type);
        }
        patch.for_each_id([&](Id id, unsigned rows) {
            do {
                const int group = next_group<Sums>(samples[0], rows);
                held.add({id, patch.top.item, group},
                         sum_group<Sums>(samples, rows, group, values.type));
            } while (Sums::has_groups && __any_sync(all_lanes, rows));
        });
    });
}

template <typename Id, typename Sums>
xa_status add_with(xa_engine* engine, const Survey& survey)
{
    constexpr int together = Sums::has_groups ? 1 : 3;
    const Patches patches(engine, survey.job.labels);
    const int channels = survey.job.values.channels;
    const bool fills_device = patches.grid().blocks.x >= 8u * device_of(engine).multiprocessors;
    if (channels < together || !fills_device)
        return launch(engine, sum_intensities<Id, Sums, 1>, patches.grid(channels), survey,
                      patches);
    return launch(engine, sum_intensities<Id, Sums, together>,
                  patches.grid(xa_divide_up(channels, together)), survey, patches);
}

template <typename Id>
auto adder_for(const xa_measure_job& job)
{
    const bool with_squares = job.traits & XA_NEEDS_SQUARED_VALUES;
    if (job.values.type == XA_F32)
        return with_squares ? add_with<Id, Group<true, true>> : add_with<Id, Group<true, false>>;
    if (with_squares)
        return add_with<Id, Group<false, true>>;
    const bool is_narrow =
        xa_type_size(job.values.type) <= 2 && !(job.traits & XA_NEEDS_EXTREME_VALUES);
    return is_narrow ? add_with<Id, NarrowSum> : add_with<Id, Group<false, false>>;
}

} // namespace

xa_status add_intensities(xa_engine* engine, const Survey& survey)
{
    const auto adder = survey.has_wide_ids() ? adder_for<uint64_t> : adder_for<uint32_t>;
    return adder(survey.job)(engine, survey);
}

} // namespace xa::regions
