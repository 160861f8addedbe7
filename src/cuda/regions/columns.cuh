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
        with_size_of<Bits>(image.type, [&](auto zero) {
            using Pixel = decltype(zero);
            const char* pixel = xa_row_of(&image, top) +
                                (ptrdiff_t{top.x} * image.channels + channel) * sizeof(Pixel);
#pragma unroll
            for (int i = 0; i < Rows; i++, pixel += image.stride)
                if (has_row(image, top, i))
                    column.of[i] = *reinterpret_cast<const Pixel*>(pixel);
        });
        return column;
    }

    __device__ __forceinline__ void store(const xa_image& image, xa_voxel top) const
    {
        with_size_of<Bits>(image.type, [&](auto zero) {
            using Pixel = decltype(zero);
            char* pixel = xa_row_of(&image, top) + top.x * sizeof(Pixel);
#pragma unroll
            for (int i = 0; i < Rows; i++, pixel += image.stride)
                if (has_row(image, top, i))
                    *reinterpret_cast<Pixel*>(pixel) = static_cast<Pixel>(of[i]);
        });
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
    __device__ static bool has_row(const xa_image& image, xa_voxel top, unsigned row)
    {
        return top.y + row < static_cast<unsigned>(image.height);
    }
};

// The integer that a pixel's bits stand for, or for a float those bits.
__device__ __forceinline__ int64_t integer_of(uint32_t bits, xa_type type)
{
    const auto sign = static_cast<int64_t>(xa_sign_bit(type));
    return (bits ^ sign) - sign;
}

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

    __device__ unsigned all_rows() const { return (1u << rows) - 1; }
    __device__ xa_voxel at(int row) const { return {top.x, top.y + row, top.z, top.item}; }

    // Calls visit(pixel, id) at least at the first pixel of every connected set of one id that is
    // not 0, and spares most others: those like the one above or to the left. Only the `wanted`
    // rows count. For a whole warp.
    template <typename Visit>
    __device__ __forceinline__ void for_each_corner(const xa_image& image, unsigned wanted,
                                                    Visit visit) const
    {
        unsigned rest = xa_id_size(image.type) > 4 ? corners<uint64_t>(image, wanted)
                                                   : corners<uint32_t>(image, wanted);
        for (; rest; rest &= rest - 1) {
            const xa_voxel corner = at(static_cast<int>(xa_lowest_bit(rest)));
            visit(corner, xa_id_at(&image, corner));
        }
    }

private:
    template <typename Id>
    __device__ __forceinline__ unsigned corners(const xa_image& image, unsigned wanted) const
    {
        const auto ids = rows ? Column<Id, strip_rows>::load(image, top) : Column<Id, strip_rows>{};
        unsigned like_above = 0, like_left = 0;
#pragma unroll
        for (int i = 0; i < strip_rows; i++) {
            like_above |= i && ids.of[i] == ids.of[i - 1] ? 1u << i : 0;
            like_left |= ids.of[i] == __shfl_up_sync(all_lanes, ids.of[i], 1) ? 1u << i : 0;
        }
        like_left &= __shfl_up_sync(all_lanes, wanted, 1);
        if (threadIdx.x % warp_size == 0 || top.x == 0)
            like_left = 0;
        return wanted & ~ids.rows_with(0) & ~(like_above & wanted << 1) & ~like_left;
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
