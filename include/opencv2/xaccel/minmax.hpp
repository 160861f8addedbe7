#ifndef OPENCV_XACCEL_MINMAX_HPP
#define OPENCV_XACCEL_MINMAX_HPP

#include "opencv2/xaccel/device.hpp"
#include "opencv2/xaccel/xa_minmax.h"

#include <vector>

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** @brief The options of minmax(). */
struct CV_EXPORTS_W_SIMPLE MinmaxOptions {
    /** @brief The defaults. */
    CV_WRAP MinmaxOptions();

    CV_PROP_RW int channel; //!< the one to search, from 0; or -1 (default) for every channel
    int64 reserved[8];      //!< room for later options
};

/** @brief What minmax() finds in one channel of one item. */
struct CV_EXPORTS_W_SIMPLE Extrema {
    CV_PROP bool found;    //!< if not, the values are 0 and the places (−1, −1)
    CV_PROP double minVal; //!< the least value
    CV_PROP double maxVal; //!< the greatest value
    CV_PROP Point minLoc;  //!< where the least first occurs
    CV_PROP Point maxLoc;  //!< where the greatest first occurs
    CV_PROP int minZ;      //!< in a volume the slice of `minLoc`, or −1 if not found; else 0
    CV_PROP int maxZ;      //!< likewise that of `maxLoc`
    int64 reserved[3];     //!< room for later results
};

/** @brief Finds each channel's least and greatest value, and where they first occur, in one pass.

The first occurrence in raster order wins on every device. A type's limits and the infinities are
ordinary values, −0 equals +0, and NaN is skipped. A UMat is reduced where it lies, on OpenCV's
queue, but a vector of them is mapped to the host.

@param image one to four channels of any depth: an image or a volume of at most 2³¹ − 1 pixels, or a
batch of them.
@param mask empty, or of the image's size, 8-bit, and not 0 where a pixel counts. A batch has a
mask for each item, which may all be the same array.
@param options the channels to search.
@param stream for a cuda::GpuMat. The call waits for it.
@return one result for each channel searched; for a batch, those of each item in turn.
*/
CV_EXPORTS_W std::vector<Extrema> minmax(InputArray image, InputArray mask = noArray(),
                                         const MinmaxOptions& options = MinmaxOptions(),
                                         const StreamRef& stream = StreamRef());

/** @brief minmax() that only enqueues, if every array is a cuda::GpuMat, or every one a UMat.

@param image, mask, options, stream as for minmax().
@param results a row of `CV_8U` for each item, which holds an #xa_minmax_result for each channel
searched. It is also reallocated if its rows have gaps.
*/
CV_EXPORTS void minmaxAsync(InputArray image, OutputArray results, InputArray mask = noArray(),
                            const MinmaxOptions& options = MinmaxOptions(),
                            const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::minMaxLoc, under the rules of minmax().

If nothing is selected, the values are 0 and the places (−1, −1).

@param src any depth; at most 2³¹ − 1 values. Several channels are searched together, which allows
neither a mask nor places.
@param minVal null, or receives the minimum.
@param maxVal null, or receives the maximum.
@param minLoc null, or receives the place of the minimum.
@param maxLoc null, or receives the place of the maximum.
@param mask, stream as for minmax().
*/
CV_EXPORTS_W void minMaxLoc(InputArray src, CV_OUT double* minVal, CV_OUT double* maxVal = nullptr,
                            CV_OUT Point* minLoc = nullptr, CV_OUT Point* maxLoc = nullptr,
                            InputArray mask = noArray(), const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::minMaxIdx: minMaxLoc() for any number of dimensions.

@param src, minVal, maxVal, mask, stream as for minMaxLoc().
@param minIdx, maxIdx null, or each receives an index for each dimension, rows before columns.
*/
CV_EXPORTS void minMaxIdx(InputArray src, double* minVal, double* maxVal = nullptr,
                          int* minIdx = nullptr, int* maxIdx = nullptr, InputArray mask = noArray(),
                          const StreamRef& stream = StreamRef());

//! @}

} // namespace xaccel
} // namespace cv

#endif
