// The grid's barrier. Blocks cannot wait for each other here, so a cooperative launch has only one.
#ifndef XA_EMULATOR_COOPERATIVE_GROUPS_H
#define XA_EMULATOR_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

namespace cooperative_groups {

struct grid_group {
    void sync() const { __syncthreads(); }
};

inline grid_group this_grid()
{
    return {};
}

} // namespace cooperative_groups

#endif
