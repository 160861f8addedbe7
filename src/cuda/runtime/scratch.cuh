// Carving and clearing an engine's scratch.
#ifndef XA_CUDA_RUNTIME_SCRATCH_CUH
#define XA_CUDA_RUNTIME_SCRATCH_CUH

#include "core/backend.h"

namespace xa {

// Runs lay_out(arena) twice, to measure and then to carve: see xa_arena.
template <typename LayOut>
xa_status carve_scratch(xa_engine* engine, LayOut lay_out)
{
    xa_arena arena = {};
    lay_out(&arena);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    lay_out(&arena);
    return XA_OK;
}

// Fills the pieces of scratch from `first` up to `end` with zeros.
xa_status clear(xa_engine* engine, void* first, const void* end);

} // namespace xa

#endif
