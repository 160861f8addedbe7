// The statistics tables: clears each label's sums, adds the intensities of the `values` image to
// them, and turns them into the caller's rows. write.cu adds the shape sums.
#include "cuda/label/measure.cuh"

namespace xa::labelling {
namespace {

constexpr int threads = 256;
constexpr int band_rows = 64; // the rows that one thread of add_intensities walks down

// Calls visit(item, label, its row of the sums) for each label that the tables describe.
template <typename Visit>
__device__ void for_each_label(const xa_label_tables& tables, const Tiles& tiles, Visit visit)
{
    for_each_row_of_items(
        tiles.size.item,
        [&](int item) { return xa_rows_to_describe(&tables, tiles.count_of(item)); },
        [&](int item, int label) { visit(item, label, item * tiles.table_rows + label); });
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

__device__ void add_to_row(xa_intensity_sums& row, const xa_intensity_sums& more)
{
    widen_intensity(row, more.min_key, more.max_key);
    add_digits(row.digits, more.digits, XA_DIGITS);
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
    return over_rows_of_items(engine, xa_items(&job.image), job.tables.rows, threads,
                              job.image.count > 1 ? 8 : 2);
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
