// What the passes of a flood share. regions/reference/flood.c has the definitions.
#ifndef XA_CUDA_REGIONS_FLOOD_CUH
#define XA_CUDA_REGIONS_FLOOD_CUH

#include "cuda/regions/columns.cuh"

namespace xa::regions {

// level << 32 | 1 + steps. The 1 leaves 0 free for a *wall*: a pixel that takes no part, and that
// no offer can lower.
using Cost = unsigned long long;
constexpr Cost wall = 0, unreached = ~Cost{0};

__device__ __forceinline__ Cost least_cost_at(uint32_t level)
{
    return Cost{level} << 32 | 1;
}

// The queue of the tiles that have work. Its pieces start as zeros.
struct Queue {
    struct Counters {
        alignas(128) unsigned long long taken; // apart, since all warps contend for each
        alignas(128) unsigned long long added;
        alignas(128) int added_less_finished;
        alignas(128) unsigned is_over;
    };

    Counters* counters;
    unsigned* slots;   // a ring of 1 + a tile, or 0
    unsigned* is_idle; // by tile: it is not waiting
    void* news;        // by tile: a bit for each pixel that another tile has lowered
};

struct Flood {
    xa_flood_job job;
    Cost* costs;      // by place
    uint32_t* levels; // by place
    unsigned step;    // what a step adds to a cost: 1 in a watershed, and 0 for peaks
    xa_voxel tiles;   // along each axis
    Queue queue;
};

// The neighbours that differ in at most `Reach` coordinates.
template <bool Volume, int Reach>
struct Neighbours {
    static constexpr bool in_volume = Volume;

    __device__ static bool include(int which)
    {
        return which != XA_SELF && xa_axes_apart(which) <= Reach && (Volume || which / 9 == 1);
    }
};

// Returns use(the flood's Neighbours). A volume of one slice has an image's.
template <typename Use>
auto with_neighbours(const xa_flood_job& job, Use use)
{
    const bool diagonal = job.islands.diagonal;
    if (job.heights.depth <= 1)
        return diagonal ? use(Neighbours<false, 2>{}) : use(Neighbours<false, 1>{});
    return job.islands.corners ? use(Neighbours<true, 3>{})
           : diagonal          ? use(Neighbours<true, 2>{})
                               : use(Neighbours<true, 1>{});
}

// Sets `tiles` and `queue`.
void take_queue(xa_arena* arena, Flood& flood);

// Lowers the costs, from the sources' own, until no step can lower one.
xa_status relax(xa_engine* engine, const Flood& flood);

} // namespace xa::regions

#endif
