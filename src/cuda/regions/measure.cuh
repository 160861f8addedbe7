// What the passes of measuring share.
#ifndef XA_CUDA_REGIONS_MEASURE_CUH
#define XA_CUDA_REGIONS_MEASURE_CUH

#include "cuda/regions/patches.cuh"
#include "cuda/regions/sort.cuh"
#include "regions/maths/table.h"

namespace xa::regions {

struct Survey {
    xa_measure_job job;
    int32_t rows;        // that each item has in the sums
    xa_region_sums sums; // without spans

    __device__ int64_t region_of(int item, int row) const { return int64_t{item} * rows + row; }

    // Where an id's sums are, or −1 if the table has no row for it.
    template <typename Id>
    __device__ int64_t region_of(const Owner<Id>& owner) const
    {
        const auto id_in = [&](unsigned row) {
            return xa_id_at(&job.ids, xa_list_place(owner.item, static_cast<int>(row)));
        };
        const unsigned listed = xa_regions_listed(&job, owner.item);
        const bool has_no_gaps = owner.id <= listed && id_in(owner.id - 1) == owner.id;
        const unsigned row =
            has_no_gaps ? static_cast<unsigned>(owner.id) - 1
                        : first_not(listed, [&](unsigned i) { return id_in(i) < owner.id; });
        return row < listed ? region_of(owner.item, static_cast<int>(row)) : -1;
    }

    // Calls visit(item, row) for each row of the tables, sharing them among the grid.
    template <typename Visit>
    __device__ void for_each_row(Visit visit) const
    {
        for_each_row_of_items(
            xa_items(&job.labels), [&](int item) { return xa_regions_listed(&job, item); }, visit);
    }

    bool has_wide_ids() const { return xa_id_size(job.labels.type) > 4; }
};

struct Hulls {
    unsigned *listed, *list;    // the pixels that may be corners
    xa_point* points;           // for the chains
    int64_t point_count;        // enough for one region that fills the image
    xa_hull_measures* measures; // by region
};

xa_status add_shapes(xa_engine* engine, const Survey& survey);
xa_status add_outlines(xa_engine* engine, const Survey& survey);
xa_status add_intensities(xa_engine* engine, const Survey& survey);

Hulls take_hulls(xa_arena* arena, const Survey& survey);
xa_status measure_hulls(xa_engine* engine, const Survey& survey, const Hulls& hulls);

} // namespace xa::regions

#endif
