// The steps of regions/job.h on CUDA. None waits for the device, so scratch is reserved for the
// most regions that the pixels or the caller's table allow, and kernels read the true counts where
// they lie.
//
//     index.cu        ranks the ids that are present
//     ids.cu          renumbers and relabels by that index
//     measure.cu      makes the table from the sums of shapes.cu, intensities.cu and hulls.cu
//     clean.cu        judges components and paints them; expands
//     flood.cu        sets up a watershed or peaks, and reads the result from the costs
//     relax.cu        finds those costs
//     report.cu       looks for faults in the data, and has the table of the steps
#ifndef XA_CUDA_REGIONS_STEPS_CUH
#define XA_CUDA_REGIONS_STEPS_CUH

#include "cuda/runtime/grid.cuh"
#include "cuda/runtime/scratch.cuh"
#include "platform/bits.h"
#include "regions/maths/ids.h"

namespace xa::regions {

xa_status renumber(xa_engine* engine, const xa_renumber_job* job);
xa_status relabel(xa_engine* engine, const xa_relabel_job* job);
xa_status measure(xa_engine* engine, const xa_measure_job* job);
xa_status clean(xa_engine* engine, const xa_clean_job* given);
xa_status expand(xa_engine* engine, const xa_expand_job* job);
xa_status watershed(xa_engine* engine, const xa_flood_job* job);
xa_status peaks(xa_engine* engine, const xa_flood_job* job);

} // namespace xa::regions

#endif
