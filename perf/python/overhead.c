// The C calls that overhead.py compares with. Each gives the results of the Python function of its
// name, in memory that it is handed, and returns the seconds until the GPU was done, or -1.
#include <opencv2/xaccel/xa.h>

#include <time.h>

typedef struct work {
    xa_context* context;
    int32_t width, height;
    void *first, *second; // inputs
    void *result, *tables;
    int32_t rows; // of the tables
} work;

static xa_image plane(const work* work, void* data, xa_type type, int32_t channels)
{
    return xa_packed_image(data, work->width, work->height, type, channels, XA_MEMORY_CUDA);
}

// Each table has room for three doubles in a row.
static xa_image table(const work* work, int index, int32_t columns, xa_type type)
{
    double* data = (double*)work->tables + (size_t)index * 3 * work->rows;
    return xa_packed_image(data, columns, work->rows, type, 1, XA_MEMORY_CUDA);
}

static xa_status label_into(const work* work, xa_label_outputs outputs)
{
    const xa_image image = plane(work, work->first, XA_U8, 1);
    xa_count count;
    outputs.labels = plane(work, work->result, XA_I32, 1);
    outputs.count = xa_on_host(&count);
    return xa_label(work->context, &image, NULL, NULL, &outputs);
}

static xa_status label(const work* work)
{
    return label_into(work, (xa_label_outputs){0});
}

static xa_status label_with_stats(const work* work)
{
    return label_into(work, (xa_label_outputs){.stats = table(work, 0, XA_STAT_COLUMNS, XA_I32),
                                               .centroids = table(work, 1, 2, XA_F64),
                                               .covariances = table(work, 2, 3, XA_F64)});
}

static xa_status distance(const work* work)
{
    const xa_image image = plane(work, work->first, XA_U8, 1);
    const xa_distance_outputs outputs = {.distance = plane(work, work->result, XA_F32, 1)};
    const xa_status status = xa_distance(work->context, &image, NULL, &outputs);
    return status == XA_OK ? xa_context_wait(work->context) : status;
}

static xa_status min_max_loc(const work* work)
{
    const xa_image image = plane(work, work->first, XA_F32, 1);
    xa_minmax_result result;
    const xa_minmax_outputs outputs = {.results = xa_on_host(&result)};
    return xa_minmax(work->context, &image, NULL, NULL, &outputs);
}

static xa_status superpixels(const work* work)
{
    const xa_image image = plane(work, work->first, XA_U8, 3);
    xa_superpixels_options options = xa_superpixels_defaults();
    options.order = XA_ORDER_RGB;
    xa_count count;
    const xa_superpixels_outputs outputs = {.labels = plane(work, work->result, XA_I32, 1),
                                            .count = xa_on_host(&count)};
    return xa_superpixels(work->context, &image, NULL, NULL, &options, &outputs);
}

static xa_status stereo(const work* work)
{
    const xa_image left = plane(work, work->first, XA_U8, 1);
    const xa_image right = plane(work, work->second, XA_U8, 1);
    const xa_stereo_outputs outputs = {.disparity = plane(work, work->result, XA_F32, 1)};
    const xa_status status = xa_stereo(work->context, &left, &right, NULL, &outputs);
    return status == XA_OK ? xa_context_wait(work->context) : status;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_call(xa_status (*call)(const work*), work* work)
{
    if (!work->context)
        work->context = xa_context_create(NULL);
    const double start = now();
    return call(work) == XA_OK ? now() - start : -1;
}

#define EXPORT_TIMED(name)                                                                         \
    double time_##name(work* work)                                                                 \
    {                                                                                              \
        return time_call(name, work);                                                              \
    }

EXPORT_TIMED(label)
EXPORT_TIMED(label_with_stats)
EXPORT_TIMED(distance)
EXPORT_TIMED(min_max_loc)
EXPORT_TIMED(superpixels)
EXPORT_TIMED(stereo)
