// Turns a CvMat or an IplImage into a view, checking each field that it uses.
#include "opencv/cvarr/array.h"

#include "core/status.h"
#include "opencv/cvarr/layout.h"

#include <string.h>

// Checks the size, and sets the view's stride from `step`. OpenCV 1 gave a single row the step 0.
static xa_status set_rows(const char* name, const char* step_name, int32_t step, xa_image* view)
{
    if (!view->data || view->width <= 0 || view->height <= 0)
        return XA_REFUSE("%s must have pixels, but is %dx%d%s", name, view->width, view->height,
                         view->data ? "" : " without data");
    if (step == 0 && view->height == 1)
        return XA_OK;
    if (step < view->stride)
        return XA_REFUSE("the %s of %s must span its rows of %td bytes, but is %d", step_name, name,
                         view->stride, step);
    view->stride = step;
    return XA_OK;
}

static xa_status read_mat(const char* name, const xa_cv_mat* mat, xa_image* view)
{
    enum { UNDEFINED_BITS = 0x3000 };
    static const xa_type types[8] = {XA_U8, XA_I8, XA_U16, XA_I16, XA_I32, XA_F32, XA_F64, XA_F16};
    if (mat->type & UNDEFINED_BITS)
        return XA_REFUSE("%s has the unknown CvMat type %#x", name, mat->type);
    const int32_t channels = (int32_t)(mat->type >> 3 & 511) + 1;
    *view = xa_packed_image(mat->data, mat->columns, mat->rows, types[mat->type & 7], channels,
                            XA_MEMORY_HOST);
    return set_rows(name, "step", mat->step, view);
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

static xa_status check_ipl_form(const char* name, const xa_ipl_image* ipl)
{
    if (ipl->channels < 1 || ipl->channels > 4)
        return XA_REFUSE("the nChannels of %s must be from 1 to 4, not %d", name, ipl->channels);
    if (ipl->is_planar > (ipl->channels == 1))
        return XA_REFUSE("the dataOrder of %s must be 0, for interleaved channels", name);
    if (ipl->origin > 1)
        return XA_REFUSE("the origin of %s must be 0 or 1, not %u", name, ipl->origin);
    if (ipl->mask_roi || ipl->tiles)
        return XA_REFUSE("the maskROI and tileInfo of %s must be null", name);
    return XA_OK;
}

static xa_status apply_roi(const char* name, const xa_ipl_roi* roi, xa_cvarr* read)
{
    xa_image* view = &read->view;
    if (roi->coi < 0 || roi->coi > view->channels)
        return XA_REFUSE("the COI of %s must be from 0 to %d, not %d", name, view->channels,
                         roi->coi);
    if (roi->x < 0 || roi->width <= 0 || roi->width > view->width - roi->x || roi->y < 0 ||
        roi->height <= 0 || roi->height > view->height - roi->y)
        return XA_REFUSE("the ROI of %s must be a part of its %dx%d pixels, not %dx%d at (%d, %d)",
                         name, view->width, view->height, roi->width, roi->height, roi->x, roi->y);
    const ptrdiff_t pixel_size = (ptrdiff_t)xa_type_size(view->type) * view->channels;
    view->data = (char*)view->data + roi->y * view->stride + roi->x * pixel_size;
    view->width = roi->width;
    view->height = roi->height;
    read->coi = view->channels > 1 ? roi->coi : 0;
    return XA_OK;
}

static xa_status read_ipl(const char* name, const xa_ipl_image* ipl, xa_cvarr* read)
{
    xa_type type = XA_U8;
    XA_TRY(read_ipl_type(name, ipl->depth, &type));
    XA_TRY(check_ipl_form(name, ipl));
    read->view =
        xa_packed_image(ipl->data, ipl->width, ipl->height, type, ipl->channels, XA_MEMORY_HOST);
    const ptrdiff_t row_bytes = read->view.stride;
    XA_TRY(set_rows(name, "widthStep", ipl->step, &read->view));
    // Compare with the rows' bytes, not with the step: a header for a part of an image commonly has
    // its parent's step, but an imageSize for its own pixels only.
    if (ipl->data_size / ipl->height < row_bytes)
        return XA_REFUSE("the imageSize of %s must hold its %dx%d pixels, but is %d", name,
                         ipl->width, ipl->height, ipl->data_size);
    return ipl->roi ? apply_roi(name, ipl->roi, read) : XA_OK;
}

xa_status xa_read_cvarr(const char* name, const CvArr* array, xa_cvarr* read)
{
    *read = (xa_cvarr){0};
    if (!array)
        return XA_OK;
    uint32_t signature = 0;
    if ((uintptr_t)array % _Alignof(xa_cv_mat) == 0)
        memcpy(&signature, array, sizeof signature);
    if ((signature & 0xffff0000) == XA_CV_MAT_SIGNATURE)
        return read_mat(name, array, &read->view);
    if (signature == sizeof(xa_ipl_image))
        return read_ipl(name, array, read);
    return XA_REFUSE("%s must be a CvMat or an IplImage", name);
}
