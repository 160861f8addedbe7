#include "opencv/cvarr.h"

#include <opencv2/xaccel/minmax_c.h>
#include <opencv2/xaccel/xa_minmax.h>

#include <stdlib.h>
#include <string.h>

static void give(const xa_extremum* extremum, double* value, struct CvPoint* place)
{
    const int point[] = {extremum->x, extremum->y};
    if (value)
        *value = extremum->value;
    if (place)
        memcpy(place, point, sizeof point);
}

xa_status xaMinMaxLoc(const CvArr* image, double* min_val, double* max_val, struct CvPoint* min_loc,
                      struct CvPoint* max_loc, const CvArr* mask)
{
    xa_image pixels, selected;
    xa_minmax_options options = xa_minmax_defaults();
    XA_TRY(xa_read_cvarr("image", image, &pixels, &options.channel));
    if (pixels.channels > 1 && options.channel == XA_EVERY_CHANNEL)
        return XA_REFUSE("image must have one channel or a COI, but has %d channels",
                         pixels.channels);
    void* mask_copy = NULL;
    XA_TRY(xa_input_cvarr("mask", mask, &selected, &mask_copy));

    xa_minmax_result result;
    xa_context* context = xa_thread_context(NULL, NULL, NULL);
    const xa_status status = xa_minmax(context, &pixels, &selected, &options,
                                       &(xa_minmax_outputs){.results = xa_on_host(&result)});
    free(mask_copy);
    XA_TRY(xa_thread_report(context, status));
    give(&result.min, min_val, min_loc);
    give(&result.max, max_val, max_loc);
    return XA_OK;
}
