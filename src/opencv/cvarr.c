#include "opencv/cvarr.h"

#include <stdlib.h>
#include <string.h>

// The layouts that OpenCV 1 to 4 gave these structs. Their first int tells them apart.
typedef struct cv_mat {
    uint32_t type; // 0x4242 in the top half, (channels - 1) << 3 | depth below
    int32_t step;
    void* reference_count;
    int32_t header_reference_count;
    char* data;
    int32_t rows, columns;
} cv_mat;

typedef struct ipl_roi {
    int32_t coi, x, y, width, height;
} ipl_roi;

typedef struct ipl_image {
    int32_t size, id, channels, alpha_channel;
    uint32_t depth; // bits, with the top bit set if signed
    char colour_model[4], channel_order[4];
    int32_t is_planar, origin, alignment, width, height;
    const ipl_roi* roi;
    void* unused[3];
    int32_t data_size;
    char* data;
    int32_t step, border[8];
    char* allocation;
} ipl_image;

static xa_status read_mat(const cv_mat* mat, xa_image* view)
{
    static const xa_type types[8] = {XA_U8, XA_I8, XA_U16, XA_I16, XA_I32, XA_F32, XA_F64, XA_F16};
    const int32_t channels = (int32_t)(mat->type >> 3 & 511) + 1;
    *view = xa_packed_image(mat->data, mat->columns, mat->rows, types[mat->type & 7], channels,
                            XA_MEMORY_HOST);
    view->stride = mat->step;
    return XA_OK;
}

static xa_status read_ipl_type(const char* name, uint32_t depth, xa_type* type)
{
    static const struct {
        uint32_t depth;
        xa_type type;
    } known[] = {{8, XA_U8},           {0x80000008, XA_I8}, {16, XA_U16}, {0x80000010, XA_I16},
                 {0x80000020, XA_I32}, {32, XA_F32},        {64, XA_F64}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].depth == depth) {
            *type = known[i].type;
            return XA_OK;
        }
    return XA_REFUSE("%s has the unknown IplImage depth %#x", name, depth);
}

static xa_status read_ipl(const char* name, const ipl_image* ipl, xa_image* view, int32_t* channel)
{
    xa_type type = XA_U8;
    XA_TRY(read_ipl_type(name, ipl->depth, &type));
    const ipl_roi roi = ipl->roi ? *ipl->roi : (ipl_roi){0, 0, 0, ipl->width, ipl->height};
    if (ipl->channels < 1 || ipl->channels > 4 || roi.coi < 0 || roi.coi > ipl->channels)
        return XA_REFUSE("%s must have 1 to 4 channels and a COI among them, not %d and %d", name,
                         ipl->channels, roi.coi);
    if (roi.x < 0 || roi.y < 0 || (int64_t)roi.x + roi.width > ipl->width ||
        (int64_t)roi.y + roi.height > ipl->height)
        return XA_REFUSE("the ROI of %s must lie inside its %dx%d pixels", name, ipl->width,
                         ipl->height);
    if (ipl->is_planar && ipl->channels > 1)
        return XA_REFUSE("%s must have interleaved channels", name);
    const int64_t pixel_size = (int64_t)xa_type_size(type) * ipl->channels;
    if (ipl->step < pixel_size * ipl->width)
        return XA_REFUSE("the widthStep of %s must span its rows, but is %d", name, ipl->step);

    *view = xa_packed_image(ipl->data, roi.width, roi.height, type, ipl->channels, XA_MEMORY_HOST);
    view->stride = ipl->step;
    if (ipl->data && roi.width > 0 && roi.height > 0)
        view->data = ipl->data + roi.y * view->stride + roi.x * pixel_size;
    *channel = roi.coi - 1;
    return XA_OK;
}

xa_status xa_read_cvarr(const char* name, const CvArr* array, xa_image* view, int32_t* channel)
{
    *view = (xa_image){0};
    *channel = -1;
    if (!array)
        return XA_OK;
    const uint32_t signature = *(const uint32_t*)array;
    if (signature >> 16 != 0x4242 && signature != sizeof(ipl_image))
        return XA_REFUSE("%s must be a CvMat or an IplImage", name);
    XA_TRY(signature == sizeof(ipl_image) ? read_ipl(name, array, view, channel)
                                          : read_mat(array, view));
    if (!view->data || view->width <= 0 || view->height <= 0)
        return XA_REFUSE("%s must have pixels, but is %dx%d%s", name, view->width, view->height,
                         view->data ? "" : " without data");
    return XA_OK;
}

xa_status xa_view_cvarr(const char* name, const CvArr* array, xa_image* view)
{
    int32_t channel = -1;
    XA_TRY(xa_read_cvarr(name, array, view, &channel));
    return channel < 0 || view->channels == 1 ? XA_OK : XA_REFUSE("%s must have no COI", name);
}

xa_status xa_input_cvarr(const char* name, const CvArr* array, xa_image* view, void** copy)
{
    int32_t channel = -1;
    *copy = NULL;
    XA_TRY(xa_read_cvarr(name, array, view, &channel));
    if (channel < 0 || view->channels == 1)
        return XA_OK;
    const size_t size = xa_type_size(view->type);
    char* to = *copy = malloc(size * (size_t)view->width * (size_t)view->height);
    if (!to) {
        xa_thread_explain("no host memory for the COI of %s", name);
        return XA_ERROR_MEMORY;
    }
    for (int32_t y = 0; y < view->height; y++) {
        const char* from = (const char*)view->data + y * view->stride + (size_t)channel * size;
        for (int32_t x = 0; x < view->width; x++, to += size, from += size * (size_t)view->channels)
            memcpy(to, from, size);
    }
    *view = xa_packed_image(*copy, view->width, view->height, view->type, 1, XA_MEMORY_HOST);
    return XA_OK;
}
