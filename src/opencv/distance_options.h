// The arguments of OpenCV's distance transform, which its C and C++ forms share, as options.
#ifndef XA_OPENCV_DISTANCE_OPTIONS_H
#define XA_OPENCV_DISTANCE_OPTIONS_H

#include <opencv2/xaccel/xa_distance.h>

// OpenCV's values. The header that has them differs between its versions.
enum { XA_CV_DIST_L1 = 1, XA_CV_DIST_L2 = 2, XA_CV_DIST_C = 3 };
enum { XA_CV_DIST_LABEL_CCOMP = 0, XA_CV_DIST_LABEL_PIXEL = 1 };

// Returns the rule that an argument breaks, or null.
static inline const char* xa_read_distance_arguments(int distance_type, int mask_size,
                                                     int label_type, xa_distance_options* options)
{
    if (distance_type < XA_CV_DIST_L1 || distance_type > XA_CV_DIST_C)
        return "the distance type must be DIST_L1, DIST_L2 or DIST_C";
    if (mask_size != 0 && mask_size != 3 && mask_size != 5)
        return "the mask size must be 3, 5 or DIST_MASK_PRECISE";
    if (label_type != XA_CV_DIST_LABEL_CCOMP && label_type != XA_CV_DIST_LABEL_PIXEL)
        return "the label type must be DIST_LABEL_CCOMP or DIST_LABEL_PIXEL";
    *options = xa_distance_defaults();
    options->metric = distance_type == XA_CV_DIST_L1   ? XA_METRIC_L1
                      : distance_type == XA_CV_DIST_L2 ? XA_METRIC_EUCLIDEAN
                                                       : XA_METRIC_CHESSBOARD;
    options->naming = label_type == XA_CV_DIST_LABEL_PIXEL ? XA_SITE_RANK : XA_SITE_COMPONENT;
    return NULL;
}

#endif
