// Windows has no aligned_alloc, and a function of its own to free what it aligns.
#include "platform/memory.h"

#ifdef _WIN32
#include <malloc.h>
#endif

void* xa_allocate_aligned(size_t size)
{
#ifdef _WIN32
    return _aligned_malloc(xa_align_up(size, XA_ALIGNMENT), XA_ALIGNMENT);
#else
    return aligned_alloc(XA_ALIGNMENT, xa_align_up(size, XA_ALIGNMENT));
#endif
}

void xa_free_aligned(void* data)
{
#ifdef _WIN32
    _aligned_free(data);
#else
    free(data);
#endif
}
