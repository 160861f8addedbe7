// Connected components on CUDA: the layout of the scratch, and the stages in order. stages.cuh
// describes the method.
#include "cuda/label/methods.cuh"
#include "cuda/label/stages.cuh"
#include "cuda/runtime/scratch.cuh"

using namespace xa::labelling;

namespace {

Tiles lay_out(xa_arena* arena, const xa_label_job& job, Tiles tiles)
{
    const int64_t pixels = xa_pixels_in_all(&job.image);
    tiles.cells = XA_TAKE(arena, Cell, xa_plane_count(&job.image) * tiles.strips * tiles.words);
    tiles.runs = XA_TAKE(arena, uint16_t, pixels);
    tiles.run_counts = XA_TAKE(arena, int, tiles.tile_count());
    if (!tiles.is_stacked) {
        tiles.row_seams = XA_TAKE(arena, SeamPixel, 2 * (tiles.grid.y - 1) * tiles.size.x);
        tiles.column_seams = XA_TAKE(arena, SeamPixel, 2 * (tiles.grid.x - 1) * tiles.size.y);
    }
    tiles.parent = XA_TAKE(arena, unsigned, pixels);
    if (job.consecutive || job.wants_count) {
        tiles.root_bits = XA_TAKE(arena, unsigned, tiles.root_words());
        tiles.roots_before_word = XA_TAKE(arena, uint16_t, tiles.root_words());
        tiles.roots_before_chunk = XA_TAKE(arena, unsigned, tiles.chunks());
        tiles.count = XA_TAKE(arena, int, 1);
    }
    const int64_t rows = int64_t{tiles.table_rows} * tiles.size.item;
    tiles.shapes = XA_TAKE(arena, xa_shape_sums, rows);
    tiles.depths = tiles.size.z > 1 ? XA_TAKE(arena, xa_depth_sums, rows) : nullptr;
    tiles.intensities = XA_TAKE(arena, xa_intensity_sums, job.values.data ? rows : 0);
    return tiles;
}

} // namespace

xa_status xa_cuda_label(xa_engine* engine, const xa_label_job* job)
{
    if (job->method != XA_LABEL_AUTO)
        return xa::label_by_named_method(engine, job);
    const Tiles division = divide_into_tiles(*job);
    Tiles tiles;
    XA_TRY(xa::carve_scratch(engine,
                             [&](xa_arena* arena) { tiles = lay_out(arena, *job, division); }));

    XA_TRY(label_tiles(engine, *job, tiles));
    XA_TRY((tiles.is_stacked ? join_faces : join_seams)(engine, *job, tiles));
    if (tiles.root_bits)
        XA_TRY(number_components(engine, *job, tiles));
    if (job->tables.rows)
        XA_TRY(clear_sums(engine, *job, tiles));
    XA_TRY(write_labels(engine, *job, tiles));
    return job->tables.rows ? fill_tables(engine, *job, tiles) : XA_OK;
}
