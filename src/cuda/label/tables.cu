// The statistics tables: clears each label's sums, adds the intensities of the `values` image to
// them, and turns them into the caller's rows. write.cu adds the shape sums.
#include "cuda/label/measure.cuh"

namespace xa::labelling {
namespace {

constexpr int threads = 256;
constexpr int band_rows = 64; // the rows that one thread of add_intensities walks down

template <typename Visit>
__device__ void for_each_label(const xa_label_tables& tables, const Tiles& tiles, Visit visit)
{
    const unsigned rows = xa_rows_to_describe(&tables, *tiles.count);
    for (unsigned label = index_of_thread(); label < rows; label += gridDim.x * threads)
        visit(static_cast<int>(label));
}

__global__ void __launch_bounds__(threads)
    clear_rows(const xa_label_tables tables, const Tiles tiles)
{
    await_previous_kernel();
    for_each_label(tables, tiles, [&](int label) {
        tiles.shapes[label] = xa_no_shape();
        if (tables.intensity.data)
            tiles.intensities[label] = xa_no_intensity();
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
    const unsigned index = index_of_thread();
    const int x = static_cast<int>(index % tiles.width);
    const int64_t top = int64_t{index / tiles.width} * band_rows;
    if (top >= tiles.height)
        return;
    xa_intensity_sums background = xa_no_intensity(), component = xa_no_intensity();
    int held = 0;
    for (int y = static_cast<int>(top); y < tiles.height && y - top < band_rows; y++) {
        const int label = static_cast<int>(xa_integer_at(&job.labels, x, y));
        if (label >= job.tables.rows)
            continue;
        if (label != 0 && label != held) {
            add_to_row(tiles.intensities[held], component);
            component = xa_no_intensity();
            held = label;
        }
        xa_add_intensity(label ? &component : &background, &job.values, x, y);
    }
    add_to_row(tiles.intensities[held], component);
    add_to_row(tiles.intensities[0], background);
}

__global__ void __launch_bounds__(threads)
    describe_rows(const xa_label_tables tables, const Tiles tiles, xa_type value_type)
{
    await_previous_kernel();
    for_each_label(tables, tiles, [&](int label) {
        const xa_shape_sums shape = tiles.shapes[label];
        xa_describe_shape(&tables, label, &shape);
        if (tables.intensity.data)
            xa_describe_intensity(&tables, label, &tiles.intensities[label], shape.area,
                                  value_type);
    });
}

// The count is known only on the device, so the grid strides over the rows.
Grid grid_over_rows(const xa_engine* engine, const xa_label_job& job)
{
    return {xa_min(xa_divide_up(job.tables.rows, threads), 2 * device_of(engine).multiprocessors),
            threads};
}

} // namespace

xa_status clear_sums(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    return launch(engine, clear_rows, grid_over_rows(engine, job), job.tables, tiles);
}

xa_status fill_tables(xa_engine* engine, const xa_label_job& job, const Tiles& tiles)
{
    const int walks = xa_divide_up(tiles.height, band_rows) * tiles.width;
    if (job.values.data)
        XA_TRY(launch(engine, add_intensities, over_indices(walks, threads), job, tiles));
    return launch(engine, describe_rows, grid_over_rows(engine, job), job.tables, tiles,
                  job.values.type);
}

} // namespace xa::labelling
