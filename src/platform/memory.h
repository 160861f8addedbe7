// Aligned memory on the host.
#ifndef XA_PLATFORM_MEMORY_H
#define XA_PLATFORM_MEMORY_H

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

// Enough for any vector, and for what CUDA's and OpenCL's own allocations promise.
enum { XA_ALIGNMENT = 256 };

static inline size_t xa_align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

// Aligned to XA_ALIGNMENT. Null if memory ran out.
void* xa_allocate_aligned(size_t size);

// Null is allowed.
void xa_free_aligned(void* data);

#ifdef __cplusplus
}
#endif

#endif
