// The statistics tables: clears each label's sums, adds the intensities of the `values` image to
// them, and turns them into the caller's rows. write.cu adds the shape sums.
#include "cuda/label/measure.cuh"

#include <algorithm>

namespace xa::labelling {
namespace {

constexpr int threads = 256;
constexpr int band_rows = 64; // the rows that one thread of add_intensities walks down

// Calls visit(item, label, its row of the sums) for each label that the tables describe. The counts
// are known only on the device, so the grid's warps share out the items, and stride over the
// labels.
template <typename Visit>
__device__ void for_each_label(const xa_label_tables& tables, const Tiles& tiles, Visit visit)
{
    const unsigned warps = gridDim.x * (threads / warp_size), items = tiles.size.item;
    const unsigned warps_for_item = max(warps / items, 1u);
    for (unsigned share = index_of_thread() / warp_size; share < items * warps_for_item;
         share += warps) {
        const int item = static_cast<int>(share / warps_for_item);
        const unsigned rows = xa_rows_to_describe(&tables, tiles.count_of(item));
        for (unsigned label = share % warps_for_item * warp_size + threadIdx.x % warp_size;
             label < rows; label += warps_for_item * warp_size)
            visit(item, static_cast<int>(label), item * tiles.table_rows + label);
    }
}

__global__ void __launch_bounds__(threads)
    clear_rows(const xa_label_tables tables, const Tiles tiles)
{
    await_previous_kernel(NextKernel::starts_after); // as in rank_roots
    for_each_label(tables, tiles, [&](int, int, unsigned row) {
        tiles.shapes[row] = xa_no_shape();
        if (tiles.depths)
            tiles.depths[row] = xa_no_depth();
        if (tables.intensity.data)
            tiles.intensities[row] = xa_no_intensity();
    });
}

// Adds to a label's global sums, skipping atomics that would change nothing. The plain reads may be
// stale, but extremes only move outwards, so that costs at worst a needless atomic.
__device__ void add_to_row(xa_intensity_sums& row, const xa_intensity_sums& more)
{
    const volatile xa_intensity_sums& seen = row;
    if (more.min_key < seen.min_key)
        atomicMin(reinterpret_cast<long long*>(&row.min_key), static_cast<long long>(more.min_key));
    if (more.max_key > seen.max_key)
        atomicMax(reinterpret_cast<long long*>(&row.max_key), static_cast<long long>(more.max_key));
    for (int i = 0; i < XA_DIGITS; i++)
        if (more.digits[i])
            add_atomically(reinterpret_cast<uint64_t&>(row.digits[i]), more.digits[i]);
}

// A thread walks down part of one column. To spare atomics, it keeps local sums for the background
// and for the component that it last met (`held`), and flushes the latter when it meets another.
__global__ void __launch_bounds__(threads)
    add_intensities(const xa_label_job job, const Tiles tiles)
{
    await_previous_kernel();
    xa_image bands = job.image;
    bands.height = xa_divide_up(bands.height, band_rows);
    xa_voxel at = xa_voxel_at(&bands, index_of_thread());
    if (at.item >= tiles.size.item)
        return;
    at.y *= band_rows;
    xa_intensity_sums* rows = tiles.intensities + size_t(at.item) * tiles.table_rows;
    xa_intensity_sums background = xa_no_intensity(), component = xa_no_intensity();
    int held = 0;
    for (int left = min(band_rows, tiles.size.y - at.y); left > 0; left--, at.y++) {
        const int label = static_cast<int>(xa_integer_at(&job.labels, at));
        if (label >= job.tables.rows)
            continue;
        if (label != 0 && label != held) {
            add_to_row(rows[held], component);
            component = xa_no_intensity();
            held = label;
        }
        xa_add_intensity(label ? &component : &background, &job.values, at);
    }
    add_to_row(rows[held], component);
    add_to_row(rows[0], background);
}

__global__ void __launch_bounds__(threads)
    describe_rows(const xa_label_tables tables, const Tiles tiles, xa_type value_type)
{
    await_previous_kernel();
    for_each_label(tables, tiles, [&](int item, int label, unsigned row) {
        const xa_shape_sums shape = tiles.shapes[row];
        xa_describe_shape(&tables, item, label, &shape,
                          tiles.depths ? tiles.depths + row : nullptr);
        if (tables.intensity.data)
            xa_describe_intensity(&tables, item, label, &tiles.intensities[row], shape.area,
                                  value_type);
    });
}

Grid grid_over_rows(const xa_engine* engine, const xa_label_job& job)
{
    const int64_t warps = int64_t{xa_divide_up(job.tables.rows, warp_size)} * xa_items(&job.image);
    const int most = (job.image.count > 1 ? 8 : 2) * device_of(engine).multiprocessors;
    return {static_cast<unsigned>(std::min<int64_t>((warps * warp_size - 1) / threads + 1, most)),
            threads};
}

} // namespace

xa_status clear_sums(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    return launch(engine, clear_rows, grid_over_rows(engine, job), job.tables, tiles);
}

xa_status fill_tables(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const int walks =
        xa_divide_up(tiles.size.y, band_rows) * tiles.size.x * tiles.size.z * tiles.size.item;
    if (job.values.data)
        XA_TRY(launch(engine, add_intensities, over_indices(walks, threads), job, tiles));
    return launch(engine, describe_rows, grid_over_rows(engine, job), job.tables, tiles,
                  job.values.type);
}

} // namespace xa::labelling
