#include "opencv/cvarr.h"
#include "opencv/distance_options.h"

#include <opencv2/xaccel/distance_c.h>

#include <stdlib.h>

xa_status xaExactDistance(const CvArr* src, CvArr* dst, CvArr* nearest,
                          const xa_distance_options* options)
{
    xa_distance_outputs outputs = {0};
    xa_image image;
    void* copy = NULL;
    XA_TRY(xa_view_cvarr("dst", dst, &outputs.distance));
    XA_TRY(xa_view_cvarr("nearest", nearest, &outputs.nearest));
    XA_TRY(xa_input_cvarr("src", src, &image, &copy));
    xa_context* context = xa_thread_context(NULL, NULL, NULL);
    const xa_status status = xa_distance(context, &image, options, &outputs);
    free(copy);
    return xa_thread_report(context, status);
}

xa_status xaDistTransform(const CvArr* src, CvArr* dst, int distance_type, int mask_size,
                          const float* mask, CvArr* labels, int label_type)
{
    xa_distance_options options;
    const char* fault = xa_read_distance_arguments(
        distance_type, mask_size, labels ? label_type : XA_CV_DIST_LABEL_CCOMP, &options);
    if (fault || mask)
        return XA_REFUSE("xaDistTransform: %s", fault ? fault : "mask must be null");
    // In the core an integer type means squares, which no caller of this function expects.
    xa_image distance;
    XA_TRY(xa_view_cvarr("dst", dst, &distance));
    if (dst && distance.type != XA_F32 &&
        (distance.type != XA_U8 || distance_type != XA_CV_DIST_L1))
        return XA_REFUSE("xaDistTransform: dst must hold 32-bit floats, or bytes with CV_DIST_L1");
    return xaExactDistance(src, dst, labels, &options);
}
