// Builds minmax.cl once for each type of pixel, and enqueues its two stages.
#include "minmax/job.h"

#include "opencl/runtime/program.h"

#include <stdio.h>

// Tuned on an H100, from 1920×1080 to 8192×8192.
enum { GROUP_SIZE = 256, GROUPS_PER_UNIT = 4 };

// Many small items get small groups, or most work-items would have no run. It is one size, and not
// one that fits each item, since some drivers compile a kernel again for each size.
enum { SMALL_GROUP_SIZE = 32 };

enum { MAX_GROUPS = XA_OPENCL_REPORT_BYTES / XA_MINMAX_CHANNELS / sizeof(xa_extremes) };

_Static_assert(sizeof(xa_extremes) == 32, "the host must lay out partials as OpenCL C does");

static const char portable_source[] = {
#include "portable.cl.inc"
};
static const char maths_source[] = {
#include "extremes.h.inc"
};
static const char record_source[] = {
#include "record.h.inc"
};
static const char kernel_source[] = {
#include "minmax.cl.inc"
};

typedef struct stages {
    xa_opencl_kernel scan, merge;
} stages;

typedef struct stage_cache {
    const xa_opencl_api* cl;
    stages by_pixel[(XA_F64 + 1) * XA_MINMAX_CHANNELS];
} stage_cache;

static void release_stages(const xa_opencl_api* cl, stages* built)
{
    if (built->scan.handle)
        cl->ReleaseKernel(built->scan.handle);
    if (built->merge.handle)
        cl->ReleaseKernel(built->merge.handle);
    *built = (stages){0};
}

static void release_cache(void* state)
{
    stage_cache* cache = state;
    for (size_t i = 0; i < sizeof cache->by_pixel / sizeof *cache->by_pixel; i++)
        release_stages(cache->cl, &cache->by_pixel[i]);
    xa_free_aligned(cache);
}

static xa_status build_stages(xa_engine* engine, const xa_image* image, stages* built)
{
    const xa_opencl_api* cl = &xa_opencl_of(engine)->cl;
    const xa_format format = xa_format_of(image->type);
    char options[128];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -D BITS=%d -D FRACTION_BITS=%d -D IS_SIGNED=%d -D CHANNELS=%d -D "
             "Bits=uint%d_t",
             format.bits, format.fraction_bits, format.is_signed, image->channels, format.bits);
    const char* sources[] = {portable_source, maths_source, record_source, kernel_source};
    cl_program program = NULL;
    XA_TRY(xa_opencl_build(engine, sources, sizeof sources / sizeof *sources, options, &program));
    xa_status status = xa_opencl_create_kernel(engine, program, "scan_runs", &built->scan);
    if (status == XA_OK)
        status = xa_opencl_create_kernel(engine, program, "merge_partials", &built->merge);
    if (status != XA_OK)
        release_stages(cl, built);
    cl->ReleaseProgram(program); // its kernels keep it
    return status;
}

static xa_status find_stages(xa_engine* engine, const xa_image* image, stages** found)
{
    xa_kept* kept = &engine->kept[XA_OPERATION_MINMAX];
    if (!kept->state)
        XA_TRY(xa_allocate_state(engine->error, sizeof(stage_cache), &kept->state));
    kept->release = release_cache;
    stage_cache* cache = kept->state;
    cache->cl = &xa_opencl_of(engine)->cl;
    *found = &cache->by_pixel[image->type * XA_MINMAX_CHANNELS + image->channels - 1];
    return (*found)->scan.handle ? XA_OK : build_stages(engine, image, *found);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// The largest work-group that the device and both kernels allow, up to GROUP_SIZE. Each work-item
// needs an xa_extremes in local memory, of which half is left for the compiler's own use.
static size_t choose_group_size(const xa_opencl* opencl, const stages* kernels)
{
    const size_t by_device =
        least(opencl->max_group_size, opencl->local_bytes / 2 / sizeof(xa_extremes));
    const size_t by_kernels = least(kernels->scan.max_group_size, kernels->merge.max_group_size);
    return least(GROUP_SIZE, least(by_device, by_kernels));
}

typedef struct scan {
    xa_runs runs;
    size_t items, shares; // a group takes one share of one item
    size_t scan_group_size, merge_group_size;
    cl_mem partials; // an xa_extremes of pixels for each share, by item and then by channel
} scan;

static scan plan_scan(const xa_opencl* opencl, const stages* kernels, const xa_image* image)
{
    const size_t length = XA_GPU_RUN_LENGTH(xa_type_size(image->type), image->channels);
    scan plan = {.runs = xa_cut_into_runs(image->width, image->height * xa_slices(image), length),
                 .items = xa_items(image)};
    const size_t large = choose_group_size(opencl, kernels), small = least(large, SMALL_GROUP_SIZE);
    const size_t most_groups = least((size_t)opencl->compute_units * GROUPS_PER_UNIT, MAX_GROUPS);
    const bool are_many = plan.items > most_groups;
    plan.shares =
        are_many ? 1 : least(most_groups / plan.items, (plan.runs.count + large - 1) / large);
    plan.scan_group_size = are_many && plan.runs.count < large ? small : large;
    plan.merge_group_size = are_many ? small : large;
    return plan;
}

static size_t size_of_partials(const scan* plan, const xa_image* image)
{
    return sizeof(xa_extremes) * plan->items * image->channels * plan->shares;
}

// minmax.cl's Layout.
typedef struct layout {
    cl_ulong offset, stride, slice_stride, item_stride;
} layout;

static layout layout_of(const xa_image* view)
{
    return (layout){view->offset, view->stride, view->slice_stride, view->item_stride};
}

static xa_status enqueue_scan(xa_engine* engine, const xa_minmax_job* job, cl_kernel kernel,
                              const scan* plan)
{
    const layout image = layout_of(&job->image), mask = layout_of(&job->mask);
    const xa_opencl_argument arguments[] = {
        XA_OPENCL_ARGUMENT(cl_mem, job->image.data),
        {sizeof image, &image},
        XA_OPENCL_ARGUMENT(cl_mem, job->mask.data),
        {sizeof mask, &mask},
        XA_OPENCL_ARGUMENT(cl_uint, job->image.height),
        {sizeof plan->runs, &plan->runs},
        XA_OPENCL_ARGUMENT(cl_uint, plan->shares),
        XA_OPENCL_ARGUMENT(cl_mem, plan->partials),
        {sizeof(xa_extremes) * plan->scan_group_size, NULL},
    };
    return xa_opencl_launch(engine, kernel, plan->items * plan->shares, plan->scan_group_size,
                            arguments, sizeof arguments / sizeof *arguments);
}

static xa_status enqueue_merge(xa_engine* engine, const xa_minmax_job* job, cl_kernel kernel,
                               const scan* plan)
{
    const xa_opencl_argument arguments[] = {
        XA_OPENCL_ARGUMENT(cl_mem, plan->partials),
        XA_OPENCL_ARGUMENT(cl_uint, plan->shares),
        XA_OPENCL_ARGUMENT(cl_uint, job->first_channel),
        XA_OPENCL_ARGUMENT(cl_uint, job->channel_count),
        {sizeof job->size, &job->size},
        XA_OPENCL_ARGUMENT(cl_mem, job->results.data),
        XA_OPENCL_ARGUMENT(cl_ulong, job->results.offset),
        {sizeof(xa_extremes) * plan->merge_group_size, NULL},
    };
    return xa_opencl_launch(engine, kernel, plan->items * job->channel_count,
                            plan->merge_group_size, arguments,
                            sizeof arguments / sizeof *arguments);
}

static xa_status merge_on_host(xa_engine* engine, const xa_minmax_job* job, const scan* plan)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    const size_t size = size_of_partials(plan, &job->image);
    cl_int result = CL_SUCCESS;
    xa_extremes* partials = opencl->cl.EnqueueMapBuffer(
        opencl->queue, plan->partials, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, &result);
    XA_TRY(xa_opencl_check(engine, result, "reading a result"));
    xa_minmax_record* record = (xa_minmax_record*)((char*)engine->mailbox + job->results.offset);
    for (size_t item = 0; item < plan->items; item++)
        for (int32_t c = 0; c < job->channel_count; c++) {
            const size_t channel = item * job->image.channels + job->first_channel + c;
            xa_extremes best = xa_no_extremes();
            for (size_t i = 0; i < plan->shares; i++)
                best = xa_merge_extremes(best, partials[channel * plan->shares + i]);
            *record++ = xa_record_extremes(best, xa_format_of(job->image.type), job->size);
        }
    result =
        opencl->cl.EnqueueUnmapMemObject(opencl->queue, plan->partials, partials, 0, NULL, NULL);
    return xa_opencl_check(engine, result, "unmapping a result");
}

// If the results are few and wanted on the host, the call has to wait anyway. So the groups'
// partial results are merged there, which saves a launch and a copy.
xa_status xa_opencl_minmax(xa_engine* engine, const xa_minmax_job* job)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    const bool is_for_host = job->results.data == engine->mailbox;
    stages* kernels = NULL;
    XA_TRY(find_stages(engine, &job->image, &kernels));
    scan plan = plan_scan(opencl, kernels, &job->image);
    if (!is_for_host)
        XA_TRY(
            xa_reserve(engine, &engine->scratch,
                       xa_align_up(size_of_partials(&plan, &job->image), XA_OPENCL_REPORT_BYTES)));
    plan.partials = is_for_host ? opencl->report : engine->scratch.data;
    XA_TRY(enqueue_scan(engine, job, kernels->scan.handle, &plan));
    return is_for_host ? merge_on_host(engine, job, &plan)
                       : enqueue_merge(engine, job, kernels->merge.handle, &plan);
}
