// The stages of distance/maths/plan.h and the passes of offers.h on CUDA, and what they share.
#ifndef XA_CUDA_DISTANCE_STAGES_CUH
#define XA_CUDA_DISTANCE_STAGES_CUH

#include "cuda/runtime/launch.cuh"
#include "distance/maths/plan.h"

namespace xa::distance {

static_assert(XA_TILE == warp_size, "a lane stands for one row or column of a tile");

xa_status pack(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan);
xa_status carry(xa_engine* engine, const xa_plan& plan);
xa_status solve_lines(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan);
xa_status solve_tiles(xa_engine* engine, const xa_distance_job& job, const xa_plan& plan);

// The passes of distance/maths/offers.h: along x, and along y or z with the offers that the
// `earlier` job left. The latter may need scratch, its `notes`.
xa_status offer_from_rows(xa_engine* engine, const xa_distance_job& job);
size_t words_of_notes(const xa_distance_job& job, bool along_z);
xa_status take_offers(xa_engine* engine, const xa_distance_job& job, const xa_distance_job& earlier,
                      bool along_z, uint32_t* notes);

// The `index`-th tile of all planes.
struct TilePlace {
    uint32_t x, y, plane; // x and y count tiles

    __device__ TilePlace(const xa_plan& plan, uint32_t index)
        : x(index % plan.tiles_x), y(index / plan.tiles_x), plane(0)
    {
        if (y >= plan.tiles_y) {
            plane = y / plan.tiles_y;
            y -= plane * plan.tiles_y;
        }
    }

    // The pixel at (dx, 0) in the tile.
    __device__ xa_voxel pixel(const xa_image& image, uint32_t dx) const
    {
        const uint32_t item = image.depth > 1 ? plane / image.depth : plane;
        return {int32_t(x * XA_TILE + dx), int32_t(y * XA_TILE),
                int32_t(plane - item * xa_slices(&image)), int32_t(item)};
    }
};

inline unsigned tile_count(const xa_plan& plan)
{
    return plan.planes * plan.tiles_x * plan.tiles_y;
}

// An xa_measure, with the costs' integer type and the choice of formula fixed at compile time.
template <typename CostType, bool chessboard>
struct Metric {
    using Cost = CostType;
    static constexpr bool is_chessboard = chessboard;
    static constexpr Cost no_cost = ~Cost(0);

    xa_measure measure;

    __device__ Cost along_x(uint32_t dx) const { return Cost(xa_cost_x(&measure, dx)); }
    __device__ Cost along_y(uint32_t dy) const { return Cost(xa_cost_y(&measure, dy)); }
    __device__ Cost combine(Cost x, Cost y) const
    {
        return Cost(chessboard ? xa_chessboard_cost(&measure, x, y) : x + y);
    }
    // Like combine, but without the chessboard's low bits. They only break ties between sites, and
    // make no difference to the distance.
    __device__ Cost combine_untied(Cost x, Cost y) const
    {
        return chessboard ? max(x << measure.shift, y << measure.shift) : x + y;
    }
    __device__ Cost cost(uint32_t dx, uint32_t dy) const
    {
        return combine(along_x(dx), along_y(dy));
    }
};

// Calls `function` with the Metric that suits a measure.
template <typename Function>
xa_status with_metric(const xa_measure& measure, Function function)
{
    if (measure.is_wide)
        return measure.shift ? function(Metric<uint64_t, true>{measure})
                             : function(Metric<uint64_t, false>{measure});
    return measure.shift ? function(Metric<uint32_t, true>{measure})
                         : function(Metric<uint32_t, false>{measure});
}

} // namespace xa::distance

#endif
