// The exact sums of a region's values, and of their squares, for one channel at a time.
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
    static constexpr int digit_count = of_floats ? 2 : 1;
    static constexpr int square_count = !with_squares ? 0 : of_floats ? 3 : 2;

    uint32_t least, greatest; // the keys, less the lowest that the type allows
    int64_t digits[2];
    uint64_t squares[3];

    __device__ static int of(uint32_t bits)
    {
        return of_floats ? xa_parts_of_float(bits).place / 16 : 2 * XA_UNITS_DIGIT;
    }

    __device__ static int64_t lowest_key(xa_type type) { return type == XA_U32 ? 0 : INT32_MIN; }

    __device__ void add(uint32_t bits, xa_type type)
    {
        int64_t key = integer_of(bits, type);
        if constexpr (of_floats) {
            const xa_float_parts parts = xa_parts_of_float(bits);
            key = parts.key;
            xa_add_float_parts(digits, parts);
            xa_add_square_of_parts(squares, parts);
        } else {
            digits[0] += key;
            xa_add_integer_square(squares, key);
        }
        least = min(least, static_cast<uint32_t>(key - lowest_key(type)));
        greatest = max(greatest, static_cast<uint32_t>(key - lowest_key(type)));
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

template <typename Id, bool of_floats, bool with_squares>
__global__ void __launch_bounds__(patch_threads)
    sum_intensities(const Survey survey, const Patches patches)
{
    using Sums = Group<of_floats, with_squares>;
    __shared__ uint32_t columns[patch_side][patch_threads]; // where rows can be indexed
    const xa_image& values = survey.job.values;
    const int channel = static_cast<int>(blockIdx.y);
    await_previous_kernel();
    auto held = hold<Id, Sums>([&](const Owner<Id>& owner, const Sums& more) {
        if (const int64_t region = survey.region_of(owner); region >= 0)
            more.add_to(survey.sums, region * values.channels + channel, owner.part, values.type);
    });
    const auto first_of = [&](unsigned rows) { return columns[xa_lowest_bit(rows)][threadIdx.x]; };
    patches.for_each<Id>(survey.job.labels, [&](const Patch<Id>& patch) {
        const auto column = Column<uint32_t, patch_side>::load(values, patch.top, channel);
#pragma unroll
        for (int row = 0; row < patch_side; row++)
            columns[row][threadIdx.x] = column.of[row];
        patch.for_each_id([&](Id id, unsigned rows) {
            do {
                const int group = of_floats
                                      ? least_in_warp(rows ? Sums::of(first_of(rows)) : INT32_MAX)
                                      : Sums::of(0);
                Sums own = {UINT32_MAX, 0, {}, {}};
                const unsigned any = union_in_warp(rows);
#pragma unroll 4
                for (unsigned row = xa_lowest_bit(any); row <= xa_highest_bit(any); row++)
                    if (const uint32_t bits = columns[row][threadIdx.x];
                        rows >> row & 1 && Sums::of(bits) == group) {
                        own.add(bits, values.type);
                        rows ^= 1u << row;
                    }
                held.add({id, patch.top.item, group}, own.in_warp());
            } while (of_floats && __any_sync(all_lanes, rows));
        });
    });
}

template <typename Id>
auto kernel_for(const xa_measure_job& job)
{
    const bool of_floats = job.values.type == XA_F32;
    if (job.traits & XA_NEEDS_SQUARED_VALUES)
        return of_floats ? sum_intensities<Id, true, true> : sum_intensities<Id, false, true>;
    return of_floats ? sum_intensities<Id, true, false> : sum_intensities<Id, false, false>;
}

} // namespace

xa_status add_intensities(xa_engine* engine, const Survey& survey)
{
    const Patches patches(engine, survey.job.labels);
    const auto kernel = survey.has_wide_ids() ? kernel_for<uint64_t> : kernel_for<uint32_t>;
    return launch(engine, kernel(survey.job), patches.grid(survey.job.values.channels), survey,
                  patches);
}

} // namespace xa::regions
