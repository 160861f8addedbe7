// Connected components on CUDA: union-find over runs, first inside tiles and then between them.
//
// A thread owns a *cell*, 32 columns of a *strip*, as bit masks. A strip is one row, or two for an
// 8-connected mask: there any pixels in neighbouring columns touch, so a run of occupied columns is
// connected. A block owns a tile of 8×32 cells. Its runs are numbered in order, so the run at a
// column is found by counting start bits, and runs that span cells need no union.
//
//     label_local    unites the runs of each tile in shared memory
//     label_seams    unites the tiles' components, each named by its first pixel; the smaller wins
//     label_number   drops components by area, and ranks the first pixels that remain
//     label_write    expands runs into labels, and adds up the statistics
//     label_tables   turns those sums into the caller's tables
//
// Between the image and the labels, only a few bits a pixel pass through memory.
#ifndef XA_CUDA_LABEL_STAGES_CUH
#define XA_CUDA_LABEL_STAGES_CUH

#include "cuda/label/forest.cuh"
#include "cuda/label/tiles.cuh"
#include "cuda/runtime/grid.cuh"

namespace xa::labelling {

xa_status label_tiles(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status join_seams(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status number_components(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status clear_sums(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status write_labels(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);
xa_status fill_tables(xa_engine* engine, const xa_label_job& job, const Tiles& tiles);

} // namespace xa::labelling

#endif
