// Copies to and from OpenCL buffers. A copy to or from the host blocks, since the caller may free
// its memory as soon as the call returns.
#include "opencl/runtime/runtime.h"

static cl_int copy_bytes(const xa_opencl* opencl, const xa_image* to, const xa_image* from)
{
    const size_t size = xa_row_bytes(to) * (size_t)to->height;
    if (to->memory == XA_MEMORY_HOST)
        return opencl->cl.EnqueueReadBuffer(opencl->queue, from->data, CL_TRUE, from->offset, size,
                                            to->data, 0, NULL, NULL);
    if (from->memory == XA_MEMORY_HOST)
        return opencl->cl.EnqueueWriteBuffer(opencl->queue, to->data, CL_TRUE, to->offset, size,
                                             from->data, 0, NULL, NULL);
    return opencl->cl.EnqueueCopyBuffer(opencl->queue, from->data, to->data, from->offset,
                                        to->offset, size, 0, NULL, NULL);
}

static cl_int copy_rectangle(const xa_opencl* opencl, const xa_image* to, const xa_image* from)
{
    const size_t region[] = {xa_row_bytes(to), (size_t)to->height, 1};
    const size_t to_origin[] = {to->offset, 0, 0}, from_origin[] = {from->offset, 0, 0};
    const size_t to_stride = (size_t)to->stride, from_stride = (size_t)from->stride;
    if (to->memory == XA_MEMORY_HOST)
        return opencl->cl.EnqueueReadBufferRect(opencl->queue, from->data, CL_TRUE, from_origin,
                                                to_origin, region, from_stride, 0, to_stride, 0,
                                                to->data, 0, NULL, NULL);
    if (from->memory == XA_MEMORY_HOST)
        return opencl->cl.EnqueueWriteBufferRect(opencl->queue, to->data, CL_TRUE, to_origin,
                                                 from_origin, region, to_stride, 0, from_stride, 0,
                                                 from->data, 0, NULL, NULL);
    return opencl->cl.EnqueueCopyBufferRect(opencl->queue, from->data, to->data, from_origin,
                                            to_origin, region, from_stride, 0, to_stride, 0, 0,
                                            NULL, NULL);
}

static xa_status copy_rows(xa_engine* engine, const xa_image* to, const xa_image* from,
                           int32_t first, int32_t count)
{
    const xa_opencl* opencl = xa_opencl_of(engine);
    const xa_image to_rows = xa_rows_of(to, first, count),
                   from_rows = xa_rows_of(from, first, count);
    const cl_int result = xa_is_packed(&to_rows) && xa_is_packed(&from_rows)
                              ? copy_bytes(opencl, &to_rows, &from_rows)
                              : copy_rectangle(opencl, &to_rows, &from_rows);
    return xa_opencl_check(engine, result, "copying an image");
}

static bool is_within_32_bits(const xa_image* view)
{
    return view->offset + (size_t)view->stride * (size_t)view->height <= INT32_MAX;
}

// NVIDIA's driver gets rectangular copies wrong once offsets pass 32 bits, so such views are copied
// row by row. It also wants a whole stride of room for a rectangle's last row, which a view need
// not have, so the last row is always copied by itself. Packed views need no rectangle.
xa_status xa_opencl_copy(xa_engine* engine, const xa_image* to, const xa_image* from)
{
    int32_t together = is_within_32_bits(to) && is_within_32_bits(from) ? to->height - 1 : 0;
    if (xa_is_packed(to) && xa_is_packed(from))
        together = to->height;
    if (together > 0)
        XA_TRY(copy_rows(engine, to, from, 0, together));
    for (int32_t y = together; y < to->height; y++)
        XA_TRY(copy_rows(engine, to, from, y, 1));
    return XA_OK;
}
