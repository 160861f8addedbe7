#ifndef OPENCV_XACCEL_HPP
#define OPENCV_XACCEL_HPP

/** @defgroup xaccel Accelerated labelling, distance, regions, superpixels, stereo and extrema

Each operation is a function of its name: cv::xaccel::label, cv::xaccel::distance,
cv::xaccel::minmax, cv::xaccel::superpixels and cv::xaccel::stereo. They take the inputs, the
outputs, any optional inputs, the options and a stream, in that order. A form named `…With…` gives
further outputs. One named `…Async` leaves in an array what the plain form waits for and returns.

cv::xaccel::measure, cv::xaccel::watershed and their companions work on the regions of a label
image.

Beside them stand OpenCV's own functions and classes, to which moving over is a change of namespace.
To begin, see @ref tutorial_xaccel_pores.

- An array is a Mat, a UMat or a cuda::GpuMat, and every device gives the same bits.
- An output is reallocated unless it has the right size and type. It may be one of the inputs, which
  costs a copy and waits for the device. Arrays that overlap in any other way are refused.
- A refused call throws cv::Exception, and leaves its outputs as they were.

Labelling, distance, regions and minmax also take volumes and batches. Superpixels and stereo take
batches.

- A *volume* is a Mat or a UMat of three dimensions, (z, y, x), or any part of one; or a
  cuda::GpuMatND, in an OpenCV whose InputArray takes that.
- A *batch* is a `std::vector` of Mat, UMat or cuda::GpuMat. Its *items* are images or volumes
  of one size and type, and each gets the result that it would get alone. Every other input and
  output is then a vector too, but for the counts and results of the `…Async` forms, which have a
  row for each item.
- An output vector is cut to the batch's length if all those items have the right size and type.
  Otherwise it is replaced by parts of one allocation.
- A batch is fastest if in each vector the items are evenly spaced parts of one Mat or cuda::GpuMat,
  or wrap evenly spaced GPU memory. It then takes no copy, and the launches of a single image. Other
  items are computed one after another, or first copied together if they are small Mats, the
  outputs are on the host and no stream is given.

@{
    @defgroup xaccel_c CvArr wrappers
    @defgroup xaccel_core Core C API
@}
*/

#include "opencv2/xaccel/device.hpp"
#include "opencv2/xaccel/distance.hpp"
#include "opencv2/xaccel/label.hpp"
#include "opencv2/xaccel/minmax.hpp"
#include "opencv2/xaccel/regions.hpp"
#include "opencv2/xaccel/stereo.hpp"
#include "opencv2/xaccel/superpixels.hpp"

#endif
