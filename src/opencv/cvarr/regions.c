// The functions on regions, for CvMat and IplImage.
#include <opencv2/xaccel/regions_c.h>

#include "opencv/cvarr/call.h"

typedef xa_status image_function(xa_context* context, const xa_image* image,
                                 const xa_regions_options* options,
                                 const xa_regions_outputs* outputs);

static xa_regions_outputs outputs_of(xa_cvarr_call* call, CvArr* result, xa_count* found)
{
    return (xa_regions_outputs){.result = xa_cvarr_output(call, "result", result),
                                .count = xa_on_host(found)};
}

static xa_status with_count(xa_status status, const xa_count* found, int* count)
{
    if (status == XA_OK && count)
        *count = found->count;
    return status;
}

static xa_status of_one_image(image_function* function, const char* name, const CvArr* image,
                              const xa_regions_options* options, CvArr* result, int* count)
{
    xa_cvarr_call call = {0};
    const xa_image view = xa_cvarr_input(&call, name, image);
    xa_count found = {0};
    const xa_regions_outputs outputs = outputs_of(&call, result, &found);
    return with_count(XA_CVARR_RUN(&call, function, &view, options, &outputs), &found, count);
}

xa_status xaRegionsMeasure(const CvArr* labels, const CvArr* values, const xa_column* columns,
                           int column_count, const xa_regions_options* options, CvArr* ids,
                           CvArr* table, int* count)
{
    xa_cvarr_call call = {0};
    const xa_image labels_view = xa_cvarr_input(&call, "labels", labels);
    const xa_image values_view = xa_cvarr_input(&call, "values", values);
    xa_count found = {0};
    const xa_regions_measures outputs = {.ids = xa_cvarr_output(&call, "ids", ids),
                                         .table = xa_cvarr_output(&call, "table", table),
                                         .count = xa_on_host(&found)};
    return with_count(XA_CVARR_RUN(&call, xa_regions_measure, &labels_view, &values_view, columns,
                                   column_count, options, &outputs),
                      &found, count);
}

xa_status xaRelabel(const CvArr* labels, const CvArr* old_ids, const CvArr* new_ids, CvArr* result)
{
    xa_cvarr_call call = {0};
    const xa_image view = xa_cvarr_input(&call, "labels", labels);
    const xa_image from = xa_cvarr_input(&call, "old_ids", old_ids);
    const xa_image to = xa_cvarr_input(&call, "new_ids", new_ids);
    const xa_regions_outputs outputs = outputs_of(&call, result, NULL);
    return XA_CVARR_RUN(&call, xa_relabel, &view, &from, &to, &outputs);
}

xa_status xaRenumber(const CvArr* labels, CvArr* result, CvArr* ids, int* count)
{
    xa_cvarr_call call = {0};
    const xa_image view = xa_cvarr_input(&call, "labels", labels);
    xa_count found = {0};
    xa_regions_outputs outputs = outputs_of(&call, result, &found);
    outputs.ids = xa_cvarr_output(&call, "ids", ids);
    return with_count(XA_CVARR_RUN(&call, xa_renumber, &view, &outputs), &found, count);
}

xa_status xaKeepLargest(const CvArr* image, const xa_regions_options* options, CvArr* result)
{
    return of_one_image(xa_keep_largest, "image", image, options, result, NULL);
}

xa_status xaRemoveSmall(const CvArr* image, const xa_regions_options* options, CvArr* result)
{
    return of_one_image(xa_remove_small, "image", image, options, result, NULL);
}

xa_status xaClearBorder(const CvArr* image, const xa_regions_options* options, CvArr* result)
{
    return of_one_image(xa_clear_border, "image", image, options, result, NULL);
}

xa_status xaFillHoles(const CvArr* image, const xa_regions_options* options, CvArr* result)
{
    return of_one_image(xa_fill_holes, "image", image, options, result, NULL);
}

xa_status xaExpand(const CvArr* labels, const xa_regions_options* options, CvArr* result)
{
    return of_one_image(xa_expand, "labels", labels, options, result, NULL);
}

xa_status xaWatershed(const CvArr* image, const CvArr* markers, const CvArr* mask,
                      const xa_regions_options* options, CvArr* result)
{
    xa_cvarr_call call = {0};
    const xa_image heights = xa_cvarr_input(&call, "image", image);
    const xa_image sources = xa_cvarr_input(&call, "markers", markers);
    const xa_image inside = xa_cvarr_input(&call, "mask", mask);
    const xa_regions_outputs outputs = outputs_of(&call, result, NULL);
    return XA_CVARR_RUN(&call, xa_watershed, &heights, &sources, &inside, options, &outputs);
}

xa_status xaPeaks(const CvArr* image, const CvArr* mask, const xa_regions_options* options,
                  CvArr* result, int* count)
{
    xa_cvarr_call call = {0};
    const xa_image heights = xa_cvarr_input(&call, "image", image);
    const xa_image inside = xa_cvarr_input(&call, "mask", mask);
    xa_count found = {0};
    const xa_regions_outputs outputs = outputs_of(&call, result, &found);
    return with_count(XA_CVARR_RUN(&call, xa_peaks, &heights, &inside, options, &outputs), &found,
                      count);
}

xa_status xaSplitTouching(const CvArr* mask, const xa_regions_options* options, CvArr* result,
                          int* count)
{
    return of_one_image(xa_split, "mask", mask, options, result, count);
}
