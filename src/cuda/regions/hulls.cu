// The regions' convex hulls. The pixels that may be corners are listed, and sorted by id and then
// in raster order. A thread then builds a region's hull from its part of that list.
#include "cuda/regions/measure.cuh"

namespace xa::regions {
namespace {

constexpr int least_room = 128; // points for a hull: enough for a region of 40×40 pixels

// A pixel between two others of its region is no corner.
__global__ void __launch_bounds__(strip_threads)
    list_corners(const xa_image labels, const Hulls hulls)
{
    const Strip strip(labels);
    await_previous_kernel();
    if (!strip.rows)
        return;
    using Tall = Column<uint64_t, strip_rows + 2>;
    const Tall left = Tall::load(labels, xa_neighbour(strip.top, XA_ABOVE_LEFT));
    const Tall own = Tall::load(labels, xa_neighbour(strip.top, XA_ABOVE));
    const Tall right = Tall::load(labels, xa_neighbour(strip.top, XA_ABOVE_RIGHT));
#pragma unroll
    for (int i = 1; i <= strip_rows; i++) {
        const uint64_t id = own.of[i];
        bool is_between = own.of[i - 1] == id && own.of[i + 1] == id;
#pragma unroll
        for (int slope = -1; slope <= 1; slope++)
            is_between |= left.of[i - slope] == id && right.of[i + slope] == id;
        if (id && !is_between)
            hulls.list[atomicAdd(hulls.listed, 1)] = place_of(labels, strip.at(i - 1));
    }
}

__global__ void __launch_bounds__(together_threads)
    sort_corners(const xa_image labels, const Hulls hulls)
{
    await_previous_kernel();
    sort(hulls.list, *hulls.listed, KeyOfPixel{labels});
}

// `places` are those of one region, in raster order.
__device__ void add_rows(xa_hull* hull, const xa_image& labels, const unsigned* places,
                         unsigned count)
{
    while (count) {
        const xa_voxel first = xa_voxel_at(&labels, *places);
        const unsigned start = *places - first.x, width = labels.width;
        const unsigned in_row =
            first_not(min(count, width), [&](unsigned i) { return places[i] - start < width; });
        xa_extend_hull(hull, first.y, first.x, places[in_row - 1] - start);
        places += in_row;
        count -= in_row;
    }
}

// Takes the regions whose hulls need more points than `done`, and at most `room`.
__global__ void __launch_bounds__(warp_size)
    build_hulls(const Survey survey, const Hulls hulls, int done, int room, unsigned workers)
{
    await_previous_kernel();
    const xa_measure_job& job = survey.job;
    const unsigned worker = index_of_thread(), regions = survey.rows * xa_items(&job.labels);
    xa_point* points = hulls.points + 2 * int64_t{room} * worker;
    for (unsigned region = worker; worker < workers && region < regions; region += workers) {
        const int item = static_cast<int>(region / survey.rows);
        const int row = static_cast<int>(region % survey.rows);
        if (row >= xa_regions_listed(&job, item))
            continue;
        const xa_shape_sums& box = survey.sums.shapes[region];
        const int need = xa_hull_room(box.right - box.left + 1, box.bottom - box.top + 1);
        if (need <= done || need > room)
            continue;
        const uint64_t id = xa_id_at(&job.ids, xa_list_place(item, row));
        const unsigned first = start_in_list(job.labels, hulls.list, *hulls.listed, item, id);
        const unsigned count = first_not(*hulls.listed - first, [&](unsigned i) {
            return KeyOfPixel{job.labels}(hulls.list[first + i]).has_id_of({item, id, 0, 0});
        });
        xa_hull hull = xa_empty_hull(points, room);
        add_rows(&hull, job.labels, hulls.list + first, count);
        hulls.measures[region] =
            xa_measure_hull(&hull, xa_empty_hull(points + room, room), job.spacing);
    }
}

} // namespace

Hulls take_hulls(xa_arena* arena, const Survey& survey)
{
    const xa_image& labels = survey.job.labels;
    const int64_t pixels = xa_pixels_in_all(&labels);
    Hulls hulls = {};
    hulls.listed = XA_TAKE(arena, unsigned, 1);
    hulls.list = XA_TAKE(arena, unsigned, pixels);
    hulls.point_count = pixels / 4 + 2 * xa_hull_room(labels.width, labels.height);
    hulls.points = XA_TAKE(arena, xa_point, hulls.point_count);
    hulls.measures = XA_TAKE(arena, xa_hull_measures, survey.rows * xa_items(&labels));
    return hulls;
}

// The threads share the points, so many work on small regions, and then fewer on larger ones.
xa_status measure_hulls(xa_engine* engine, const Survey& survey, const Hulls& hulls)
{
    const xa_image& labels = survey.job.labels;
    XA_TRY(clear(engine, hulls.listed, hulls.list));
    XA_TRY(launch(engine, list_corners, over_strips(labels), labels, hulls));
    XA_TRY(launch(engine, sort_corners, together(engine, sort_shared_bytes), labels, hulls));
    const int most = xa_hull_room(labels.width, labels.height);
    for (int done = 0, room = 0; done < most; done = room) {
        room = xa_clamp(4 * done, least_room, most);
        const int workers = static_cast<int>(hulls.point_count / (2 * room));
        XA_TRY(launch(engine, build_hulls, over_indices(workers, warp_size), survey, hulls, done,
                      room, workers));
    }
    return XA_OK;
}

} // namespace xa::regions
