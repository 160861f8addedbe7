// How the kernels on regions go through pixels of any size: a thread holds a few rows of one
// *column* in registers, so that their loads are in flight together and the type is tested once.
#ifndef XA_CUDA_REGIONS_COLUMNS_CUH
#define XA_CUDA_REGIONS_COLUMNS_CUH

#include "cuda/regions/steps.cuh"
#include "regions/maths/neighbours.h"

namespace xa::regions {

// Calls `use` with a zero of the unsigned type that is as large as a pixel, and fits in `Widest`.
template <typename Widest, typename Use>
__device__ __forceinline__ void with_size_of(xa_type type, Use use)
{
    const int size = xa_id_size(type);
    if (size == 1)
        use(uint8_t{});
    else if (size == 2)
        use(uint16_t{});
    else if (size == 4)
        use(uint32_t{});
    else
        use(Widest{});
}

// The bits of the pixels from some `top` downwards.
template <typename Bits, int Rows>
struct Column {
    Bits of[Rows];

    // Pixels outside the image, and those of an absent one, become 0.
    __device__ __forceinline__ static Column load(const xa_image& image, xa_voxel top,
                                                  int channel = 0)
    {
        Column column = {};
        if (!image.data || !xa_is_inside(&image, {top.x, 0, top.z, 0}))
            return column;
        const unsigned rows = rows_within(image, top);
        with_size_of<Bits>(image.type, [&](auto zero) {
            using Pixel = decltype(zero);
            const char* pixel = xa_row_of(&image, top) +
                                (ptrdiff_t{top.x} * image.channels + channel) * sizeof(Pixel);
#pragma unroll
            for (int i = 0; i < Rows; i++, pixel += image.stride)
                if (rows >> i & 1)
                    column.of[i] = *reinterpret_cast<const Pixel*>(pixel);
        });
        return column;
    }

    __device__ __forceinline__ void store(const xa_image& image, xa_voxel top) const
    {
        const unsigned rows = rows_within(image, top);
        with_size_of<Bits>(image.type, [&](auto zero) {
            using Pixel = decltype(zero);
            char* pixel = xa_row_of(&image, top) + top.x * sizeof(Pixel);
#pragma unroll
            for (int i = 0; i < Rows; i++, pixel += image.stride)
                if (rows >> i & 1)
                    *reinterpret_cast<Pixel*>(pixel) = static_cast<Pixel>(of[i]);
        });
    }

    // For numbers of a `type` that may be signed and narrower than `Bits`.
    __device__ __forceinline__ Column with_sign_of(xa_type type) const
    {
        const Bits sign = type == XA_I8 ? 0x80 : type == XA_I16 ? 0x8000 : 0;
        Column extended;
#pragma unroll
        for (int i = 0; i < Rows; i++)
            extended.of[i] = (of[i] ^ sign) - sign;
        return extended;
    }

    // A bit for each row that holds `bits`.
    __device__ __forceinline__ unsigned rows_with(Bits bits) const
    {
        unsigned rows = 0;
#pragma unroll
        for (int i = 0; i < Rows; i++)
            rows |= of[i] == bits ? 1u << i : 0;
        return rows;
    }

private:
    // A bit for each row that the image has. `top` may be a few rows above it.
    __device__ static unsigned rows_within(const xa_image& image, xa_voxel top)
    {
        const auto first = [](int count) { return count < 32 ? (1u << max(count, 0)) - 1 : ~0u; };
        return first(min(image.height - max(top.y, 0), Rows) + max(-top.y, 0)) & ~first(-top.y);
    }
};

// A pixel's place in the raster order of all the items together, and the pixel at such a place.
__device__ __forceinline__ unsigned place_of(const xa_image& image, xa_voxel at)
{
    return at.item * static_cast<unsigned>(xa_pixel_count(&image)) + xa_index_of(&image, at);
}

// An image without gaps spares the divisions.
__device__ __forceinline__ uint64_t id_at_place(const xa_image& image, unsigned place)
{
    const int size = xa_id_size(image.type);
    const bool is_packed = image.stride == ptrdiff_t{image.width} * size &&
                           image.slice_stride == image.stride * image.height &&
                           image.item_stride == image.slice_stride * xa_slices(&image);
    return is_packed ? xa_id_in_row(image.data, place, size)
                     : xa_id_at(&image, xa_voxel_at(&image, place));
}

// A *strip* is the short column that a thread takes in a pass over all pixels. Strips are numbered
// in raster order.
constexpr int strip_rows = 8, strip_threads = 256;
using Ids = Column<uint64_t, strip_rows>;
using Words = Column<uint32_t, strip_rows>;

struct Strip {
    xa_voxel top;
    int rows; // within the image; 0 past the last strip

    __device__ explicit Strip(const xa_image& image, unsigned index = index_of_thread())
    {
        xa_image strips = image;
        strips.height = xa_divide_up(image.height, strip_rows);
        top = xa_voxel_at(&strips, index);
        top.y *= strip_rows;
        rows = top.item < xa_items(&image) ? min(strip_rows, image.height - top.y) : 0;
    }

    __device__ xa_voxel at(int row) const { return {top.x, top.y + row, top.z, top.item}; }

    // Calls visit(pixel, id) for each *start*: a pixel whose id is not 0, and is not that of an
    // earlier neighbour in its slice. A few others may be called too. Only the pixels in `mask`
    // count, if it is present. For a whole warp.
    template <typename Visit>
    __device__ __forceinline__ void for_each_start(const xa_image& image, const xa_image& mask,
                                                   bool diagonal, Visit visit) const
    {
        unsigned rest = xa_id_size(image.type) > 4 ? starts<uint64_t>(image, mask, diagonal)
                                                   : starts<uint32_t>(image, mask, diagonal);
        for (; rest; rest &= rest - 1) {
            const xa_voxel start = at(static_cast<int>(xa_lowest_bit(rest)));
            visit(start, xa_id_at(&image, start));
        }
    }

private:
    template <typename Id>
    __device__ __forceinline__ unsigned starts(const xa_image& image, const xa_image& mask,
                                               bool diagonal) const
    {
        constexpr int tall = strip_rows + 1;
        const xa_voxel above = rows ? at(-1) : xa_voxel{-1, 0, 0, 0};
        auto ids = Column<Id, tall>::load(image, above);
        if (mask.data) {
            const auto inside = Column<uint32_t, tall>::load(mask, above);
#pragma unroll
            for (int i = 0; i < tall; i++)
                ids.of[i] = inside.of[i] ? ids.of[i] : 0;
        }
        if (!__any_sync(all_lanes, ids.rows_with(0) != (1u << tall) - 1))
            return 0;

        const unsigned lane = threadIdx.x % warp_size;
        const bool sees_left = lane > 0 && top.x > 0;
        const bool sees_right = diagonal && lane < warp_size - 1 && top.x < image.width - 1;
        unsigned found = 0;
        Id above_left = __shfl_up_sync(all_lanes, ids.of[0], 1);
#pragma unroll
        for (int i = 0; i < strip_rows; i++) {
            const Id id = ids.of[i + 1], left = __shfl_up_sync(all_lanes, id, 1);
            const Id above_right = __shfl_down_sync(all_lanes, ids.of[i], 1);
            const bool follows = id == ids.of[i] || (sees_right && id == above_right) ||
                                 (sees_left && (id == left || (diagonal && id == above_left)));
            found |= id && !follows ? 1u << i : 0;
            above_left = left;
        }
        return found;
    }
};

XA_INLINE int32_t strip_count(const xa_image& image)
{
    return static_cast<int32_t>(xa_divide_up(image.height, strip_rows) * xa_plane_count(&image) *
                                image.width);
}

inline Grid over_strips(const xa_image& image)
{
    return over_indices(strip_count(image), strip_threads);
}

} // namespace xa::regions

#endif
