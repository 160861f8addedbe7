#ifndef OPENCV_XACCEL_HPP
#define OPENCV_XACCEL_HPP

/** @defgroup xaccel Accelerated labelling, distance, superpixels, stereo and extrema

Each function takes a Mat, a UMat or a cuda::GpuMat, and gives the same bits on every device.
@{
    @defgroup xaccel_c CvArr wrappers
    @defgroup xaccel_core Core C API
@}
*/

#include "opencv2/xaccel/device.hpp"
#include "opencv2/xaccel/distance.hpp"
#include "opencv2/xaccel/label.hpp"
#include "opencv2/xaccel/minmax.hpp"
#include "opencv2/xaccel/stereo.hpp"
#include "opencv2/xaccel/superpixels.hpp"

#endif
