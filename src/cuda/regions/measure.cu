// Measuring: clears the sums, runs the passes that the columns need, and makes the table.
#include "cuda/regions/measure.cuh"

namespace xa::regions {
namespace {

constexpr int threads = 64; // a thread has much to do, so few regions should still spread widely

struct Columns {
    xa_column of[XA_MAX_COLUMNS];
};

__global__ void __launch_bounds__(threads) clear_sums(const Survey survey)
{
    await_previous_kernel();
    survey.for_each_row([&](int item, int row) {
        xa_clear_region(&survey.job, &survey.sums, survey.region_of(item, row));
    });
}

__global__ void __launch_bounds__(threads)
    describe(const Survey survey, const __grid_constant__ Columns columns,
             const xa_hull_measures* hulls)
{
    await_previous_kernel();
    xa_measure_job job = survey.job;
    job.columns = columns.of;
    survey.for_each_row([&](int item, int row) {
        const int64_t region = survey.region_of(item, row);
        xa_describe_region(&job, &survey.sums, region, hulls ? hulls[region] : xa_hull_measures{},
                           xa_list_place(item, row));
    });
}

} // namespace

xa_status measure(xa_engine* engine, const xa_measure_job* job)
{
    const int32_t items = xa_items(&job->labels);
    const int32_t rows = job->ids.height;
    const bool has_hulls = job->traits & XA_NEEDS_HULL;
    Survey survey = {*job, rows, {}};
    Hulls hulls = {};
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) {
        survey.sums = xa_take_sums(arena, job, int64_t{rows} * items);
        if (has_hulls)
            hulls = take_hulls(arena, survey);
    }));

    const Grid over_rows = over_rows_of_items(engine, items, rows, threads, 16);
    XA_TRY(launch(engine, clear_sums, over_rows, survey));
    XA_TRY(add_shapes(engine, survey));
    if (survey.sums.outlines)
        XA_TRY(add_outlines(engine, survey));
    if (survey.sums.intensities)
        XA_TRY(add_intensities(engine, survey));
    if (has_hulls)
        XA_TRY(measure_hulls(engine, survey, hulls));
    Columns columns = {};
    std::copy_n(job->columns, job->column_count, columns.of);
    return launch(engine, describe, over_rows, survey, columns, hulls.measures);
}

} // namespace xa::regions
