#include "cuda/runtime.h"

#if __has_include("label.h")
#include "label.h"
#endif
#if __has_include("distance.h")
#include "distance.h"
#endif
#if __has_include("superpixels.h")
#include "superpixels.h"
#endif
#if __has_include("stereo.h")
#include "stereo.h"
#endif
#if __has_include("minmax.h")
#include "minmax.h"
#endif

const xa_backend xa_cuda_backend = {
    .device = XA_DEVICE_CUDA,
    .memory = XA_MEMORY_CUDA,
    .operations = XA_EVERY_OPERATION,
    .describe = xa_cuda_describe,
    .open = xa_cuda_open,
    .close = xa_cuda_close,
    .enter = xa_cuda_enter,
    .leave = xa_cuda_leave,
    .allocate = xa_cuda_allocate,
    .release = xa_cuda_release,
    .check_view = xa_cuda_check_view,
    .copy = xa_cuda_copy,
    .wait = xa_cuda_wait,
#if __has_include("label.h")
    .label = xa_cuda_label,
#endif
#if __has_include("distance.h")
    .distance = xa_cuda_distance,
#endif
#if __has_include("superpixels.h")
    .superpixels = xa_cuda_superpixels,
#endif
#if __has_include("stereo.h")
    .stereo = xa_cuda_stereo,
#endif
#if __has_include("minmax.h")
    .minmax = xa_cuda_minmax,
#endif
};
