// The memory of the speckle filter, and its steps on the host.
#include "stereo/maths/speckles.h"

#include "platform/threads.h"

static xa_label_job lay_out(xa_arena* arena, const xa_stereo_job* job)
{
    xa_image size = job->disparity;
    size.width *= 2;
    size.height *= 2;
    const int64_t cells = xa_pixels_in_all(&size);
    xa_label_job net = {.has_background = true, .first_pixel_base = 1, .max_area = INT32_MAX};
    net.image = xa_packed_like(XA_TAKE(arena, uint8_t, cells), &size, XA_U8);
    net.labels = xa_packed_like(XA_TAKE(arena, int32_t, cells), &size, XA_I32);
    net.count = xa_packed_image(XA_TAKE(arena, xa_count, job->items), sizeof(xa_count), job->items,
                                XA_U8, 1, size.memory);
    return net;
}

xa_status xa_stereo_plan_speckles(xa_engine* engine, const xa_stereo_job* job,
                                  xa_speckles* speckles)
{
    xa_arena arena = {0};
    lay_out(&arena, job);
    XA_TRY(xa_reserve(engine, &engine->intermediates, arena.used));
    *speckles = (xa_speckles){.disparity = job->disparity,
                              .confidence = job->confidence,
                              .net = lay_out(&(xa_arena){.base = engine->intermediates.data}, job),
                              .marked = XA_STEREO_SUBPIXELS * (job->options.min_disparity - 1),
                              .range = XA_STEREO_SUBPIXELS * job->options.speckle_range,
                              .size = job->options.speckle_size};
    return XA_OK;
}

// The first pixel of a row, counted through the items.
static xa_voxel start_of(const xa_speckles* s, int row)
{
    return (xa_voxel){.y = row % s->disparity.height, .item = row / s->disparity.height};
}

static void weave_row(void* speckles, int row)
{
    const xa_speckles s = *(xa_speckles*)speckles;
    for (xa_voxel at = start_of(&s, row); at.x < s.disparity.width; at.x++)
        xa_speckles_weave(&s, at);
}

static void count_item(void* speckles, int item)
{
    const xa_speckles s = *(xa_speckles*)speckles;
    for (xa_voxel at = {.item = item}; at.y < s.disparity.height; at.y++)
        for (at.x = 0; at.x < s.disparity.width; at.x++) {
            int32_t* area = xa_speckles_area(&s, at);
            if (area && *area <= s.size)
                ++*area;
        }
}

static void erase_row(void* speckles, int row)
{
    const xa_speckles s = *(xa_speckles*)speckles;
    for (xa_voxel at = start_of(&s, row); at.x < s.disparity.width; at.x++)
        xa_speckles_erase(&s, at);
}

xa_status xa_stereo_despeckle_on_host(xa_engine* engine, const xa_stereo_job* job)
{
    if (job->options.speckle_size == 0)
        return XA_OK;
    xa_speckles speckles;
    XA_TRY(xa_stereo_plan_speckles(engine, job, &speckles));
    xa_context_options threads = *engine->options;
    if (engine->backend->device == XA_DEVICE_REFERENCE) // which starts no threads
        threads.threads = 1;
    xa_run_tasks(&threads, job->items * job->height, weave_row, &speckles);
    XA_TRY(engine->backend->label(engine, &speckles.net));
    xa_run_tasks(&threads, job->items, count_item, &speckles);
    xa_run_tasks(&threads, job->items * job->height, erase_row, &speckles);
    return XA_OK;
}
