// The distance transform for CvMat and IplImage.
#include <opencv2/xaccel/distance_c.h>

#include "opencv/cvarr/call.h"
#include "opencv/distance_options.h"

xa_status xaDistance(const CvArr* image, const xa_distance_options* options, CvArr* distance,
                     CvArr* nearest)
{
    xa_cvarr_call call = {0};
    const xa_image image_view = xa_cvarr_input(&call, "image", image);
    const xa_distance_outputs outputs = {.distance = xa_cvarr_output(&call, "distance", distance),
                                         .nearest = xa_cvarr_output(&call, "nearest", nearest)};
    return XA_CVARR_RUN(&call, xa_distance, &image_view, options, &outputs);
}

xa_status xaDistTransform(const CvArr* src, CvArr* dst, int distance_type, int mask_size,
                          const float* mask, CvArr* labels, int label_type)
{
    xa_distance_options options;
    const char* fault = xa_read_distance_arguments(
        distance_type, mask_size, labels ? label_type : XA_CV_DIST_LABEL_CCOMP, &options);
    if (fault || mask)
        return XA_REFUSE("%s", fault ? fault : "mask must be null");
    // The core writes squared Euclidean distances to an integer type, which no caller of this
    // function expects.
    xa_cvarr distance;
    XA_TRY(xa_read_cvarr("dst", dst, &distance));
    const xa_type type = distance.view.type;
    if (dst && type != XA_F32 && (type != XA_U8 || distance_type != XA_CV_DIST_L1))
        return XA_REFUSE("dst must hold 32-bit floats, or bytes with CV_DIST_L1");
    return xaDistance(src, &options, dst, labels);
}
