// Connected components on CUDA: union-find over runs, first inside tiles and then between them.
//
// A *strip* is one row, or two for an 8-connected mask. A *run* is a stretch of a strip's columns
// that all hold foreground (by value: of one value). It is connected even with two rows, since
// there any two pixels in neighbouring columns touch. A thread owns a *cell*, 32 columns of a
// strip, as bit masks, and a block owns a *tile* of 256 cells: 8×32 in a large image, and otherwise
// a box that suits the input, such as 2×16×8 in a volume, or several small items of a batch. A
// *seam* is the border between two tiles.
//
// A tile's runs are numbered strip by strip, from left to right. So the run at a column is found by
// counting the runs' start bits up to it, and a run that spans several cells is still one node.
//
//     shape.cu    chooses the tiles
//     local.cu    unites the runs of each tile in shared memory
//     seams.cu    unites the tiles' components, each named by its first pixel; the smaller wins
//     faces.cu    does the same for boxes
//     number.cu   drops components by area, and ranks the first pixels that remain
//     write.cu    expands runs into labels, and adds up the statistics (measure.cuh)
//     tables.cu   turns those sums into the caller's tables
//
// Between the image and the labels, only a few bits a pixel pass through memory.
#ifndef XA_CUDA_LABEL_STAGES_CUH
#define XA_CUDA_LABEL_STAGES_CUH

#include "cuda/label/forest.cuh"
#include "cuda/label/tiles.cuh"
#include "cuda/runtime/grid.cuh"

namespace xa::labelling {

Tiles divide_into_tiles(const xa_label_job& job);
xa_status label_tiles(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status join_seams(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status join_faces(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status number_components(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status clear_sums(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status write_labels(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status fill_tables(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);

// Unites two components across a seam. The one that stops being a root loses its bit in root_bits.
//
// The unions along a winding component happen all at once, and leave a chain with a node for each
// tile. So each thread stays to point its node at the root, which takes them all a logarithmic
// time. Otherwise one union at the chain's far end would walk it alone, for milliseconds.
__device__ __forceinline__ void unite_components(const Tiles& tiles, unsigned a, unsigned b)
{
    const unsigned loser = unite<Memory::global>(tiles.parent, a, b, root_flag);
    if (loser == no_node)
        return;
    if (tiles.root_bits) {
        const Tiles::Bit bit = tiles.root_bit(loser);
        atomicAnd(&tiles.root_bits[bit.word], ~bit.mask);
    }
    find_root(tiles.parent, loser);
}

} // namespace xa::labelling

#endif
