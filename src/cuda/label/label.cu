// Connected components on CUDA: the layout of the scratch, and the stages in order. stages.cuh
// describes the method.
#include "cuda/label/methods.cuh"
#include "cuda/label/stages.cuh"

using namespace xa::labelling;

namespace {

Tiles divide_into_tiles(const xa_label_job& job)
{
    Tiles tiles = {};
    tiles.width = job.image.width;
    tiles.height = job.image.height;
    tiles.strip_rows = job.diagonal && !job.by_value ? 2 : 1;
    tiles.words = xa_divide_up(tiles.width, 32);
    tiles.strips = xa_divide_up(tiles.height, tiles.strip_rows);
    tiles.across = xa_divide_up(tiles.width, tile_width);
    tiles.down = xa_divide_up(tiles.strips, strips_per_tile);
    tiles.max_runs = tile_threads * (job.by_value ? 32 : 16);
    return tiles;
}

Tiles lay_out(xa_arena* arena, const xa_label_job& job)
{
    Tiles tiles = divide_into_tiles(job);
    const int64_t pixels = xa_pixel_count(&job.image);
    tiles.cells = XA_TAKE(arena, Cell, int64_t{tiles.words} * tiles.strips);
    tiles.runs = XA_TAKE(arena, uint16_t, pixels);
    tiles.run_counts = XA_TAKE(arena, int, tiles.tile_count());
    tiles.row_seams = XA_TAKE(arena, SeamPixel, 2 * (tiles.down - 1) * tiles.width);
    tiles.column_seams = XA_TAKE(arena, SeamPixel, 2 * (tiles.across - 1) * tiles.height);
    tiles.parent = XA_TAKE(arena, unsigned, pixels);
    if (job.consecutive || job.wants_count) {
        tiles.root_bits = XA_TAKE(arena, unsigned, tiles.root_words());
        tiles.roots_before_word = XA_TAKE(arena, uint16_t, tiles.root_words());
        tiles.roots_before_chunk = XA_TAKE(arena, unsigned, tiles.chunks());
        tiles.count = XA_TAKE(arena, int, 1);
    }
    tiles.shapes = XA_TAKE(arena, xa_shape_sums, job.tables.rows);
    tiles.intensities = XA_TAKE(arena, xa_intensity_sums, job.values.data ? job.tables.rows : 0);
    return tiles;
}

} // namespace

xa_status xa_cuda_label(xa_engine* engine, const xa_label_job* job)
{
    if (job->method != XA_LABEL_AUTO)
        return xa::label_by_named_method(engine, job);
    xa_arena arena = {};
    lay_out(&arena, *job);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    const Tiles tiles = lay_out(&arena, *job);

    XA_TRY(label_tiles(engine, *job, tiles));
    XA_TRY(join_seams(engine, *job, tiles));
    if (tiles.root_bits)
        XA_TRY(number_components(engine, *job, tiles));
    if (job->tables.rows)
        XA_TRY(clear_sums(engine, *job, tiles));
    XA_TRY(write_labels(engine, *job, tiles));
    return job->tables.rows ? fill_tables(engine, *job, tiles) : XA_OK;
}
