// minMaxLoc for CvMat and IplImage.
#include <opencv2/xaccel/minmax_c.h>

#include "opencv/cvarr/call.h"

#include <string.h>

xa_status xaMinmax(const CvArr* image, const CvArr* mask, const xa_minmax_options* options,
                   xa_minmax_result* results)
{
    // The core can search one channel of several, so the image's COI needs no copy.
    xa_cvarr pixels;
    XA_TRY(xa_read_cvarr("image", image, &pixels));
    xa_minmax_options chosen = options ? *options : xa_minmax_defaults();
    if (pixels.coi && chosen.channel != XA_EVERY_CHANNEL && chosen.channel != 0)
        return XA_REFUSE("with a COI, channel must be 0 or -1, not %d", chosen.channel);
    if (pixels.coi)
        chosen.channel = pixels.coi - 1;

    xa_cvarr_call call = {0};
    const xa_image mask_view = xa_cvarr_input(&call, "mask", mask);
    const xa_minmax_outputs outputs = {.results = xa_on_host(results)};
    return XA_CVARR_RUN(&call, xa_minmax, &pixels.view, &mask_view, &chosen, &outputs);
}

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
    xa_cvarr pixels;
    XA_TRY(xa_read_cvarr("image", image, &pixels));
    if (pixels.view.channels > 1 && !pixels.coi)
        return XA_REFUSE("image must have one channel or a COI, but has %d channels",
                         pixels.view.channels);
    xa_minmax_result result = {0};
    XA_TRY(xaMinmax(image, mask, NULL, &result));
    give(&result.min, min_val, min_loc);
    give(&result.max, max_val, max_loc);
    return XA_OK;
}
