// Stereo matching for CvMat and IplImage.
#include <opencv2/xaccel/stereo_c.h>

#include "opencv/cvarr/call.h"

#include <stdlib.h>

xa_status xaStereo(const CvArr* left, const CvArr* right, const xa_stereo_options* options,
                   CvArr* disparity, CvArr* confidence)
{
    return xaStereoMasked(left, right, NULL, NULL, options, disparity, confidence);
}

xa_status xaStereoMasked(const CvArr* left, const CvArr* right, const CvArr* mask,
                         const CvArr* right_mask, const xa_stereo_options* options,
                         CvArr* disparity, CvArr* confidence)
{
    xa_cvarr_call call = {0};
    const xa_image left_view = xa_cvarr_input(&call, "left", left);
    const xa_image right_view = xa_cvarr_input(&call, "right", right);
    const xa_image mask_view = xa_cvarr_input(&call, "mask", mask);
    const xa_image right_mask_view = xa_cvarr_input(&call, "right_mask", right_mask);
    const xa_stereo_outputs outputs = {.disparity = xa_cvarr_output(&call, "disparity", disparity),
                                       .confidence =
                                           xa_cvarr_output(&call, "confidence", confidence)};
    return XA_CVARR_RUN(&call, xa_stereo_masked, &left_view, &right_view, &mask_view,
                        &right_mask_view, options, &outputs);
}

XaStereoBPState* xaCreateStereoBPState(int numberOfDisparities)
{
    XaStereoBPState* state = malloc(sizeof *state);
    if (!state) {
        xa_thread_explain("no host memory for a state");
        return NULL;
    }
    state->options = xa_stereo_defaults();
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

xa_status xaFindStereoCorrespondenceBP(const CvArr* left, const CvArr* right, CvArr* disparity,
                                       const XaStereoBPState* state)
{
    if (!state)
        return XA_REFUSE("state must not be null");
    return xaStereo(left, right, &state->options, disparity, NULL);
}
