// Sums something over the pixels of each id, with few atomics.
//
// A warp takes a *patch* of 32×32 pixels, a column for each lane. For each id there in turn, the
// lanes make bit masks of where it is, and the warp adds up what they find from those. One lane
// then *holds* that sum while the warp goes on to further patches, behind and below, where the id
// is likely to come again. Only when all lanes hold one do they add them to the regions' own.
#ifndef XA_CUDA_REGIONS_PATCHES_CUH
#define XA_CUDA_REGIONS_PATCHES_CUH

#include "cuda/regions/columns.cuh"

#include <algorithm>

namespace xa::regions {

constexpr int patch_side = warp_size, patch_threads = 64;

__device__ __forceinline__ int lane_of_thread()
{
    return static_cast<int>(threadIdx.x % warp_size);
}

template <typename Id>
struct Patch {
    const xa_image& labels;
    xa_voxel top; // of this lane's column
    Column<Id, patch_side> ids;
    unsigned inner; // the rows of this column that are not in the margin

    // Calls visit(id, the rows of this column that hold it) for each id but 0 within the margin.
    template <typename Visit>
    __device__ __forceinline__ void for_each_id(Visit visit) const
    {
        unsigned rest = inner & ~ids.rows_with(0);
        while (const unsigned lanes = __ballot_sync(all_lanes, rest)) {
            // Read again, since registers cannot be indexed.
            const int lane = __ffs(lanes) - 1, row = __ffs(__shfl_sync(all_lanes, rest, lane)) - 1;
            const xa_voxel at = {top.x - lane_of_thread() + lane, top.y + row, top.z, top.item};
            const auto id = static_cast<Id>(xa_id_at(&labels, at));
            const unsigned rows = ids.rows_with(id);
            rest &= ~rows;
            visit(id, rows);
        }
    }
};

// The division of an image into patches, which overlap by their margins, and among the warps.
struct Patches {
    int margin, across, down;
    unsigned length, per_warp; // of the patches that share their columns, in all items

    Patches(const xa_engine* engine, const xa_image& labels, int margin = 0)
        : margin(margin), across(xa_divide_up(labels.width, patch_side - 2 * margin)),
          down(xa_divide_up(labels.height, patch_side - 2 * margin)),
          length(static_cast<unsigned>(down * xa_plane_count(&labels)))
    {
        const int64_t warps = 64 * int64_t{device_of(engine).multiprocessors};
        per_warp = static_cast<unsigned>((int64_t{length} * across - 1) / warps + 1);
    }

    Grid grid(int layers = 1) const
    {
        const int warps = static_cast<int>((length - 1) / per_warp + 1) * across;
        return {dim3(blocks_for(warps, patch_threads / warp_size), layers), patch_threads};
    }

    // Calls visit(patch) for each of this warp's.
    template <typename Id, typename Visit>
    __device__ __forceinline__ void for_each(const xa_image& labels, Visit visit) const
    {
        const unsigned warp = blockIdx.x * (patch_threads / warp_size) + threadIdx.x / warp_size;
        const unsigned first = warp / across * per_warp, slices = xa_slices(&labels);
        const int lane = lane_of_thread(), step = patch_side - 2 * margin;
        const bool is_inner = lane >= margin && lane < patch_side - margin;
        const unsigned inner = is_inner ? all_lanes >> 2 * margin << margin : 0;
        for (unsigned i = first; i < min(first + per_warp, length); i++) {
            const xa_voxel top = {static_cast<int>(warp % across * step + lane - margin),
                                  static_cast<int>(i / slices % down * step - margin),
                                  static_cast<int>(i % slices),
                                  static_cast<int>(i / slices / down)};
            visit(Patch<Id>{labels, top, Column<Id, patch_side>::load(labels, top), inner});
        }
    }
};

// Whose sums a lane holds. `part` is for sums that a region has several of.
template <typename Id>
struct Owner {
    Id id;
    int item, part;
};

// `Sums` has `merge(more)`. `hand_in(owner, sums)` adds them to the region's own.
template <typename Id, typename Sums, typename HandIn>
class Held {
public:
    __device__ explicit Held(HandIn hand_in) : hand_in_(hand_in) {}
    __device__ ~Held() { hand_in_all(); }

    // For the whole warp, with the same arguments in each lane.
    __device__ __forceinline__ void add(const Owner<Id>& owner, const Sums& more)
    {
        const bool is_mine = lane_of_thread() < count_ && owner.id == owner_.id &&
                             owner.item == owner_.item && owner.part == owner_.part;
        if (is_mine)
            sums_.merge(more);
        if (__any_sync(all_lanes, is_mine))
            return;
        if (count_ == warp_size)
            hand_in_all();
        if (lane_of_thread() == count_++) {
            owner_ = owner;
            sums_ = more;
        }
    }

private:
    __device__ __forceinline__ void hand_in_all()
    {
        if (lane_of_thread() < count_)
            hand_in_(owner_, sums_);
        count_ = 0;
    }

    HandIn hand_in_;
    Owner<Id> owner_ = {};
    Sums sums_ = {};
    int count_ = 0; // the lanes that hold something
};

template <typename Id, typename Sums, typename HandIn>
__device__ __forceinline__ Held<Id, Sums, HandIn> hold(HandIn hand_in)
{
    return Held<Id, Sums, HandIn>(hand_in);
}

} // namespace xa::regions

#endif
