#include <opencv2/xaccel/stereo_c.h>

#include "opencv/cvarr.h"

#include <stdlib.h>

XaStereoBPState* xaCreateStereoBPState(int numberOfDisparities)
{
    XaStereoBPState* state = malloc(sizeof *state);
    if (!state)
        return NULL;
    *state = (XaStereoBPState){.options = xa_stereo_defaults()};
    if (numberOfDisparities != 0)
        state->options.disparities = numberOfDisparities;
    return state;
}

void xaReleaseStereoBPState(XaStereoBPState** state)
{
    if (!state)
        return;
    free(*state);
    *state = NULL;
}

static xa_status match(const CvArr* left, const CvArr* right, CvArr* disparity,
                       const XaStereoBPState* state, void* copies[2])
{
    xa_image left_view, right_view;
    xa_stereo_outputs outputs = {0};
    XA_TRY(xa_input_cvarr("left", left, &left_view, &copies[0]));
    XA_TRY(xa_input_cvarr("right", right, &right_view, &copies[1]));
    XA_TRY(xa_view_cvarr("disparity", disparity, &outputs.disparity));
    XA_TRY(xa_view_cvarr("confidence", state->confidence, &outputs.confidence));
    xa_context* context = xa_thread_context(NULL, NULL, NULL);
    return xa_thread_report(context,
                            xa_stereo(context, &left_view, &right_view, &state->options, &outputs));
}

xa_status xaFindStereoCorrespondenceBP(const CvArr* left, const CvArr* right, CvArr* disparity,
                                       const XaStereoBPState* state)
{
    if (!state)
        return XA_REFUSE("state must not be null");
    void* copies[2] = {NULL, NULL};
    const xa_status status = match(left, right, disparity, state, copies);
    free(copies[0]);
    free(copies[1]);
    return status;
}
