// The two back ends that work in host memory: the reference, and the tuned CPU code.
#include "core/backend.h"

#include "distance/job.h"
#include "label/job.h"
#include "minmax/job.h"
#include "platform/vectors.h"
#include "regions/job.h"
#include "stereo/job.h"
#include "superpixels/job.h"

#include <string.h>

static xa_status describe(int32_t index, xa_error* text)
{
    if (index > 0)
        return XA_FAIL(text, XA_ERROR_NO_DEVICE, "there is no CPU %d", index);
    xa_explain(text, "%s", xa_processor_kind());
    return XA_OK;
}

static xa_status allocate(xa_engine* engine, size_t size, void** data)
{
    return xa_allocate_host(engine->error, size, data);
}

static void release(xa_engine* engine, void* data)
{
    (void)engine;
    xa_free_aligned(data);
}

static xa_status copy(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    (void)engine;
    for (int32_t y = 0; y < to->height; y++)
        memcpy(XA_ROW(char, *to, y), XA_ROW(char, *from, y), xa_row_bytes(to));
    return XA_OK;
}

static xa_status wait_for_nothing(xa_engine* engine)
{
    (void)engine;
    return XA_OK;
}

#define HOST_ENTRIES                                                                               \
    .memory = XA_MEMORY_HOST, .operations = XA_EVERY_OPERATION, .describe = describe,              \
    .allocate = allocate, .release = release, .copy = copy, .wait = wait_for_nothing

const xa_backend xa_reference_backend = {
    .device = XA_DEVICE_REFERENCE,
    HOST_ENTRIES,
    .label = xa_reference_label,
    .distance = xa_reference_distance,
    .superpixels = xa_reference_superpixels,
    .superpixels_measure = xa_reference_superpixels_measure,
    .stereo = xa_reference_stereo,
    .minmax = xa_reference_minmax,
    .regions = &xa_reference_regions,
};

const xa_backend xa_cpu_backend = {
    .device = XA_DEVICE_CPU,
    HOST_ENTRIES,
    .label = xa_cpu_label,
    .distance = xa_cpu_distance,
    .superpixels = xa_cpu_superpixels,
    .superpixels_measure = xa_reference_superpixels_measure,
    .stereo = xa_cpu_stereo,
    .minmax = xa_cpu_minmax,
    .regions = &xa_cpu_regions,
};
