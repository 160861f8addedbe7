/** @file
All five operations for C programs that hold a CvMat or an IplImage.
*/
#ifndef OPENCV_XACCEL_XACCEL_C_H
#define OPENCV_XACCEL_XACCEL_C_H

#include "device_c.h"
#include "distance_c.h"
#include "label_c.h"
#include "minmax_c.h"
#include "stereo_c.h"
#include "superpixels_c.h"

#endif
