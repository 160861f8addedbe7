// Chooses the shape of the tiles. No result depends on it.
#include "cuda/label/stages.cuh"
#include "platform/bits.h"

namespace xa::labelling {
namespace {

// At most 512 pixels a side, so that a tile's sums of squares fit in 32 bits.
constexpr int widest_shift = 4;

// What a cell on a face costs, beside one inside a tile. Chosen on an H100, with porous masks,
// segmentations and noise of 400³ to 512³.
constexpr double cost_across_x = 1, cost_across_rows = 4;

int tiles_along(int cells, int shift)
{
    return ((cells - 1) >> shift) + 1;
}

xa_voxel grid_for(const Tiles& tiles, xa_voxel shifts)
{
    return {tiles_along(tiles.words, shifts.x), tiles_along(tiles.strips, shifts.y),
            tiles_along(tiles.size.z, shifts.z), tiles_along(tiles.size.item, shifts.item)};
}

// Idle threads count in full.
double cost_of(const Tiles& tiles, xa_voxel shifts)
{
    const xa_voxel grid = grid_for(tiles, shifts);
    const auto on_faces = [](int count, int shift) { return (count - 1.0) / count / (1 << shift); };
    return double(grid.x) * grid.y * grid.z * grid.item *
           (1 + cost_across_x * on_faces(grid.x, shifts.x) +
            cost_across_rows * (on_faces(grid.y, shifts.y) + on_faces(grid.z, shifts.z)));
}

// Gives x, y and z no more than they can fill, and the items the rest.
xa_voxel cheapest_shape(const Tiles& tiles)
{
    const auto most = [](int cells, int left) {
        return xa_min(cells > 1 ? int(xa_highest_bit(cells - 1)) + 1 : 0, left);
    };
    xa_voxel best = {0, 0, 0, tile_shift};
    double least = cost_of(tiles, best);
    for (int x = most(tiles.words, widest_shift); x >= 0; x--)
        for (int y = most(tiles.strips, tile_shift - x); y >= 0; y--)
            for (int z = most(tiles.size.z, tile_shift - x - y); z >= 0; z--) {
                const xa_voxel shape = {x, y, z, tile_shift - x - y - z};
                const double cost = cost_of(tiles, shape);
                best = cost < least ? shape : best;
                least = cost < least ? cost : least;
            }
    return best;
}

} // namespace

Tiles divide_into_tiles(const xa_label_job& job)
{
    const xa_image& image = job.image;
    Tiles tiles = {};
    tiles.size = {image.width, image.height, xa_slices(&image), xa_items(&image)};
    tiles.strip_rows = job.diagonal && !job.by_value && tiles.size.z == 1 ? 2 : 1;
    tiles.words = xa_divide_up(image.width, 32);
    tiles.strips = xa_divide_up(image.height, tiles.strip_rows);
    // A flat tile that would be more than half empty gives way to a better shape.
    tiles.is_stacked = xa_plane_count(&image) > 1 || tiles.words < 1 << (flat_shift_x - 1) ||
                       tiles.strips < 1 << (flat_shift_y - 1);
    tiles.shifts =
        tiles.is_stacked ? cheapest_shape(tiles) : xa_voxel{flat_shift_x, flat_shift_y, 0, 0};
    tiles.grid = grid_for(tiles, tiles.shifts);
    tiles.max_runs = tile_threads * (job.by_value ? 32 : 16);
    tiles.table_rows = job.tables.rows;
    return tiles;
}

} // namespace xa::labelling
