#include "cuda/runtime/runtime.h"

#include "cuda/runtime/driver.h"
#include "cuda/runtime/relay.h"
#include "distance/job.h"
#include "label/job.h"
#include "minmax/job.h"
#include "regions/job.h"
#include "stereo/job.h"
#include "superpixels/job.h"

const xa_backend xa_cuda_backend = {
    .device = XA_DEVICE_CUDA,
    .memory = XA_MEMORY_CUDA,
    .operations = XA_EVERY_OPERATION,
    .describe = xa_cuda_describe,
    .has_started = xa_has_cuda_started,
    .open = xa_cuda_open,
    .close = xa_cuda_close,
    .begin_closing = xa_cuda_begin_closing,
    .is_stale = xa_cuda_is_stale,
    .enter = xa_cuda_enter,
    .leave = xa_cuda_leave,
    .begin_call = xa_cuda_begin_call,
    .end_call = xa_cuda_end_call,
    .allocate = xa_cuda_allocate,
    .release = xa_cuda_release,
    .check_view = xa_cuda_check_view,
    .copy = xa_cuda_relay,
    .wait = xa_cuda_wait,
    .label = xa_cuda_label,
    .distance = xa_cuda_distance,
    .superpixels = xa_cuda_superpixels,
    .superpixels_measure = xa_cuda_superpixels_measure,
    .stereo = xa_cuda_stereo,
    .minmax = xa_cuda_minmax,
    .regions = &xa_cuda_regions,
};
