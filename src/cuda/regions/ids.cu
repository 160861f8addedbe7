// Renumbering and relabelling: lookups in an index of the ids.
#include "cuda/regions/index.cuh"

namespace xa::regions {
namespace {

constexpr int usual_ids = 1 << 16; // a small image is often cut from one that has this many

// Stores `replace(id)` for each id of a strip, and looks a run of one id up only once.
template <typename Replace>
__device__ __forceinline__ void replace_ids(const xa_image& labels, const xa_image& result,
                                            const Strip& strip, Replace replace)
{
    const Ids ids = Ids::load(labels, strip.top);
    Ids replaced;
#pragma unroll
    for (int i = 0; i < strip_rows; i++)
        replaced.of[i] = i && ids.of[i] == ids.of[i - 1] ? replaced.of[i - 1] : replace(ids.of[i]);
    replaced.store(result, strip.top);
}

__global__ void __launch_bounds__(strip_threads)
    list_ids(const Index index, const xa_renumber_job job)
{
    await_previous_kernel();
    unsigned before = 0;
    const auto rows_of = [&](int item) {
        before = index.ids_before(item);
        const int count = static_cast<int>(index.ids_before(item + 1) - before);
        return min(count, job.ids.height) + 1u; // the first stands for the count
    };
    for_each_row_of_items(xa_items(&job.labels), rows_of, [&](int item, int row) {
        if (row == 0)
            *xa_count_of(&job.count, item) = {static_cast<int>(index.ids_before(item + 1) - before),
                                              XA_OK};
        else
            xa_set_id(&job.ids, xa_list_place(item, row - 1),
                      index.id_after(before + row - 1, item));
    });
}

__global__ void __launch_bounds__(strip_threads)
    write_numbers(const Index index, const xa_image numbers)
{
    const Strip strip(numbers);
    await_previous_kernel();
    if (!strip.rows)
        return;
    const unsigned before = index.ids_before(strip.top.item);
    replace_ids(index.image, numbers, strip,
                [&](uint64_t id) { return id ? index.rank_of(strip.top.item, id) - before : 0; });
}

// `rows` gets, for the id of each rank, 1 + the last row of the old ids that holds it. The id 0 has
// the rank 0.
__global__ void __launch_bounds__(strip_threads) find_last_rows(const Index old, unsigned* rows)
{
    await_previous_kernel();
    if (const int row = static_cast<int>(index_of_thread()); row < old.image.height)
        atomicMax(&rows[old.rank_of(0, xa_id_at(&old.image, xa_list_place(0, row)))], row + 1u);
}

__global__ void __launch_bounds__(strip_threads)
    write_new_ids(const xa_relabel_job job, const Index old, const unsigned* rows)
{
    const Strip strip(job.labels);
    await_previous_kernel();
    if (!strip.rows)
        return;
    replace_ids(job.labels, job.result, strip, [&](uint64_t id) -> uint64_t {
        if (!rows)
            return 0;
        const unsigned rank = id ? old.rank_of(0, id) : 0;
        const int row = static_cast<int>(rank || !id ? rows[rank] : 0);
        return row ? xa_id_at(&job.new_ids, xa_list_place(0, row - 1)) : 0;
    });
}

} // namespace

xa_status renumber(xa_engine* engine, const xa_renumber_job* job)
{
    Index index;
    XA_TRY(carve_scratch(engine, [&](xa_arena* arena) {
        index = take_index(arena, engine, job->labels, usual_ids / xa_items(&job->labels));
    }));
    XA_TRY(build_index(engine, index));
    XA_TRY(launch(engine, list_ids,
                  over_rows_of_items(engine, xa_items(&job->labels), job->ids.height + int64_t{1},
                                     strip_threads, 4),
                  index, *job));
    if (!job->numbers.data)
        return XA_OK;
    return launch(engine, write_numbers, over_strips(job->labels), index, job->numbers);
}

xa_status relabel(xa_engine* engine, const xa_relabel_job* job)
{
    Index old = {};
    unsigned* rows = nullptr;
    if (const int count = job->old_ids.height; job->old_ids.data) {
        XA_TRY(carve_scratch(engine, [&](xa_arena* arena) {
            rows = XA_TAKE(arena, unsigned, count + size_t{1});
            old = take_index(arena, engine, job->old_ids, xa_pixel_count(&job->labels));
        }));
        XA_TRY(clear(engine, rows, old.state));
        XA_TRY(build_index(engine, old));
        XA_TRY(launch(engine, find_last_rows, over_indices(count, strip_threads), old, rows));
    }
    return launch(engine, write_new_ids, over_strips(job->labels), *job, old, rows);
}

} // namespace xa::regions
