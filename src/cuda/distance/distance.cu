// The distance transform on CUDA: the scratch, and the passes in order.
//
// The tiles of distance/maths/plan.h solve the planes. Distances to other values, and planes so
// thin or small that tiles would be mostly empty, take a pass along x and one along y instead. In a
// volume the pass along z follows. distance/maths/offers.h describes the passes.
#include "cuda/distance/stages.cuh"
#include "cuda/runtime/grid.cuh"
#include "cuda/runtime/scratch.cuh"
#include "distance/maths/pixelwise.h"

#include <algorithm>

using namespace xa;
using namespace xa::distance;

namespace {

constexpr size_t most_plan_bytes_per_pixel = 4; // as much as the offers between two passes take
constexpr int32_t longest_thin_line = 1024;     // that the passes take from a single image

__global__ void do_pixels(const xa_distance_job job)
{
    await_previous_kernel();
    const xa_voxel at = xa_voxel_at(&job.image, index_of_thread());
    if (at.item < xa_items(&job.image))
        xa_do_pixel(&job, at);
}

xa_plan lay_out_plan(xa_arena* arena, const xa_image& image)
{
    return xa_lay_out_planes(arena, &image, static_cast<uint32_t>(xa_plane_count(&image)));
}

bool suits_tiles(const xa_distance_job& job)
{
    xa_arena arena = {};
    const xa_image& image = job.image;
    xa_lay_out_plan(&arena, &image);
    // Where sites are sparse, one thread of a pass may have to walk a whole line.
    const bool is_long_strip =
        xa_plane_count(&image) == 1 && xa_max(image.width, image.height) > longest_thin_line;
    return !job.to_other &&
           (is_long_strip || arena.used <= most_plan_bytes_per_pixel * image.width * image.height);
}

struct Scratch {
    bool has_plan; // or else row_offers
    xa_plan plan;
    xa_image row_offers, plane_offers;
    uint32_t* notes;
};

Scratch lay_out(xa_arena* arena, const xa_distance_job& job)
{
    const auto new_offers = [&] {
        return xa_packed_like(XA_TAKE(arena, uint32_t, xa_pixels_in_all(&job.image)), &job.image,
                              XA_U32);
    };
    Scratch scratch = {};
    size_t notes = job.has_depth ? words_of_notes(job, true) : 0;
    if (job.has_depth)
        scratch.plane_offers = new_offers();
    scratch.has_plan = suits_tiles(job);
    if (scratch.has_plan) {
        scratch.plan = lay_out_plan(arena, job.image);
    } else {
        // Until the last pass, the output is free to hold the offers of the first.
        const bool lends_output = job.has_depth && job.step == XA_STEP_MEASURE &&
                                  xa_type_size(job.distance.type) >= sizeof(uint32_t) &&
                                  job.distance.stride <= INT32_MAX;
        scratch.row_offers = lends_output ? job.distance : new_offers();
        scratch.row_offers.type = XA_U32;
        notes = std::max(notes, words_of_notes(job, false));
    }
    scratch.notes = XA_TAKE(arena, uint32_t, notes);
    return scratch;
}

xa_status solve_planes(xa_engine* engine, const xa_distance_job& job, const Scratch& scratch)
{
    if (!scratch.has_plan) {
        const xa_distance_job rows = xa_job_to_offer(&job, scratch.row_offers);
        XA_TRY(offer_from_rows(engine, rows));
        return take_offers(engine, job, rows, false, scratch.notes);
    }
    XA_TRY(pack(engine, job, scratch.plan));
    XA_TRY(carry(engine, scratch.plan));
    XA_TRY(solve_lines(engine, job, scratch.plan));
    return solve_tiles(engine, job, scratch.plan);
}

} // namespace

xa_status xa_cuda_distance(xa_engine* engine, const xa_distance_job* job)
{
    if (xa_is_pixelwise(job))
        return launch(engine, do_pixels, over_indices(xa_pixels_in_all(&job->image)), *job);
    Scratch scratch;
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) { scratch = lay_out(arena, *job); }));

    if (!job->has_depth)
        return solve_planes(engine, *job, scratch);
    const xa_distance_job planes = xa_job_to_offer(job, scratch.plane_offers);
    XA_TRY(solve_planes(engine, planes, scratch));
    return take_offers(engine, *job, planes, true, scratch.notes);
}
