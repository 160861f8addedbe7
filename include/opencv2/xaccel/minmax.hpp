#ifndef OPENCV_XACCEL_MINMAX_HPP
#define OPENCV_XACCEL_MINMAX_HPP

#include "opencv2/xaccel/device.hpp"
#include "opencv2/xaccel/xa_minmax.h"

#include <vector>

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** @brief Finds the least and the greatest value of an array, and where each first occurs.

It takes the place of cv::minMaxLoc. The first occurrence in raster order wins on every device. A
type's limits and the infinities are ordinary values, −0 equals +0, and NaN is skipped. If nothing
is selected, the values are 0 and the places (−1, −1). A UMat is reduced where it lies, on OpenCV's
queue.

@param src any depth; at most 2³¹ − 1 values. Several channels are searched together, which allows
neither a mask nor places; see minMaxLocPerChannel().
@param minVal null, or receives the minimum.
@param maxVal null, or receives the maximum.
@param minLoc null, or receives the place of the minimum.
@param maxLoc null, or receives the place of the maximum.
@param mask empty, or of the same size, 8-bit, and not 0 where a pixel counts.
@param stream for a GpuMat. The call waits for it.
*/
CV_EXPORTS void minMaxLoc(InputArray src, CV_OUT double* minVal, CV_OUT double* maxVal = nullptr,
                          CV_OUT Point* minLoc = nullptr, CV_OUT Point* maxLoc = nullptr,
                          InputArray mask = noArray(), StreamRef stream = {});

/** @brief As minMaxLoc(), for an array of any number of dimensions, in the place of cv::minMaxIdx.

`minIdx` and `maxIdx` are null, or receive an index for each dimension, rows before columns.
*/
CV_EXPORTS void minMaxIdx(InputArray src, double* minVal, double* maxVal = nullptr,
                          int* minIdx = nullptr, int* maxIdx = nullptr, InputArray mask = noArray(),
                          StreamRef stream = {});

/** What minMaxLocPerChannel() finds in one channel. */
struct Extrema {
    bool found; //!< if not, the values are 0 and the places (−1, −1)
    double minVal, maxVal;
    Point minLoc, maxLoc;
};

/** @brief As minMaxLoc() for each channel of an image, in one pass.

@param src one to four channels of any depth.
@param mask empty, or of the same size, 8-bit, and not 0 where a pixel counts.
@param channel the one to search, from 0, or -1 for every channel.
@param stream for a GpuMat. The call waits for it.
@return one result for each channel searched.
*/
CV_EXPORTS std::vector<Extrema> minMaxLocPerChannel(InputArray src, InputArray mask = noArray(),
                                                    int channel = -1, StreamRef stream = {});

/** @brief As minMaxLocPerChannel(), but leaves the results in an array, which can be on the device.

With a GpuMat or a UMat for both `src` and `results`, the call only enqueues. `results` becomes one
row of CV_8UC1 that holds an #xa_minmax_result for each channel searched.
*/
CV_EXPORTS void minMaxLocAsync(InputArray src, OutputArray results, InputArray mask = noArray(),
                               int channel = -1, StreamRef stream = {});

//! @}

} // namespace xaccel
} // namespace cv

#endif
