/** @file
All the operations for C programs that hold a CvMat or an IplImage.

xaLabel(), xaDistance(), xaMinmax(), xaSuperpixels(), xaStereo() and the functions of regions_c.h
take the inputs, the options and the outputs, as the core's functions do, and under their rules.
Beside them stand functions in the shapes of OpenCV's C API.

- The caller allocates the outputs. Arrays that are malformed or overlap an output are refused.
- An IplImage's ROI is honoured, and its COI picks one channel of an input.
- Each function returns a status, and never throws. xaGetErrorMessage() has the details.
- The structs are read by their layout, so OpenCV's C headers, which OpenCV 5 dropped, are not
  needed.
*/
#ifndef OPENCV_XACCEL_XACCEL_C_H
#define OPENCV_XACCEL_XACCEL_C_H

#include "opencv2/xaccel/device_c.h"
#include "opencv2/xaccel/distance_c.h"
#include "opencv2/xaccel/label_c.h"
#include "opencv2/xaccel/minmax_c.h"
#include "opencv2/xaccel/regions_c.h"
#include "opencv2/xaccel/stereo_c.h"
#include "opencv2/xaccel/superpixels_c.h"

#endif
