// Copies between the device and pageable host memory, by way of pinned buffers.
#ifndef XA_CUDA_RUNTIME_RELAY_H
#define XA_CUDA_RUNTIME_RELAY_H

#include "core/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

// The back end's `copy`. As with CUDA's own copies, pageable memory has been read or written by the
// time that it returns.
xa_status xa_cuda_relay(xa_engine* engine, const xa_image* to, const xa_image* from);

// Frees the pinned buffers, if a copy has allocated them.
void xa_cuda_close_relay(xa_engine* engine);

#ifdef __cplusplus
}
#endif
#endif
