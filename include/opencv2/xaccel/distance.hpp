#ifndef OPENCV_XACCEL_DISTANCE_HPP
#define OPENCV_XACCEL_DISTANCE_HPP

#include "opencv2/xaccel/device.hpp"

#include <opencv2/imgproc.hpp>

#include <limits>

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** @brief Finds each pixel's distance to the nearest zero pixel, as cv::distanceTransform does.

The Euclidean distance is exact whatever the mask size, and infinite if no pixel is zero.

@param src one channel of 8-, 16- or 32-bit integers.
@param dst the distances, of the size of `src`.
@param distanceType cv::DIST_L2, cv::DIST_L1 or cv::DIST_C.
@param maskSize cv::DIST_MASK_3, cv::DIST_MASK_5 or cv::DIST_MASK_PRECISE; it changes nothing.
@param dstType `CV_32F`; or `CV_8U`, which saturates, and is heeded only with cv::DIST_L1.
@param stream the stream for a GpuMat.
*/
CV_EXPORTS void distanceTransform(InputArray src, OutputArray dst, int distanceType, int maskSize,
                                  int dstType = CV_32F, StreamRef stream = {});

/** @overload
@param src one channel of 8-, 16- or 32-bit integers.
@param dst the distances, as `CV_32F`.
@param labels `CV_32S`: the label of the nearest zero pixel, from 1 in raster order, or 0 for none.
@param distanceType cv::DIST_L2, cv::DIST_L1 or cv::DIST_C.
@param maskSize cv::DIST_MASK_3, cv::DIST_MASK_5 or cv::DIST_MASK_PRECISE; it changes nothing.
@param labelType cv::DIST_LABEL_CCOMP labels each 8-connected group of zero pixels, and
cv::DIST_LABEL_PIXEL each zero pixel.
@param stream the stream for a GpuMat.
*/
CV_EXPORTS void distanceTransform(InputArray src, OutputArray dst, OutputArray labels,
                                  int distanceType, int maskSize, int labelType = DIST_LABEL_CCOMP,
                                  StreamRef stream = {});

/** The pixels that distances are measured to. */
enum Sites { SITES_ZERO = 0, SITES_NONZERO = 1 };

enum Metric {
    METRIC_EUCLIDEAN = 0,
    METRIC_L1 = 1,        //!< |dx| + |dy|
    METRIC_CHESSBOARD = 2 //!< the larger of |dx| and |dy|
};

/** How exactDistance() names the nearest site. */
enum SiteNaming {
    SITE_INDEX = 0,    //!< `y * cols + x`; -1 for none
    SITE_RANK = 1,     //!< its place among the sites in raster order, from 1; 0 for none
    SITE_COMPONENT = 2 //!< the label of its 8-connected group of sites, from 1; 0 for none
};

enum DistanceMethod {
    DISTANCE_AUTO = 0,       //!< the fast one
    DISTANCE_BRUTE_FORCE = 1 //!< each pixel searches the whole image; at most 2²² pixels
};

/** @brief The options of exactDistance(). */
struct CV_EXPORTS DistanceOptions {
    int to = SITES_ZERO;           //!< a #Sites
    int metric = METRIC_EUCLIDEAN; //!< a #Metric
    /** `CV_32F` holds the distance, or infinity without a site. `CV_32S`, `CV_8U` and OpenCV 5's
    `CV_64S` hold an exact integer, which for the Euclidean metric is the **squared** distance, or
    their largest value without a site. `CV_8U` saturates. */
    int dstType = CV_32F;
    /** The size of a pixel. Other than 1×1, it needs the Euclidean metric and `CV_32F`. */
    Size2d spacing = Size2d(1, 1);
    /** Sites farther than this count as absent. */
    double maxDistance = std::numeric_limits<double>::infinity();
    /** Sites get minus their distance to the nearest pixel that is no site, and that pixel as their
    nearest. Needs #SITE_INDEX. */
    bool isSigned = false;
    int naming = SITE_INDEX;    //!< a #SiteNaming
    int method = DISTANCE_AUTO; //!< a #DistanceMethod
};

/** @brief Finds each pixel's exact distance to the nearest site, and optionally that site.

@param src one channel of 8-, 16- or 32-bit integers; at most 2³¹ − 1 pixels, and 2³⁰ a side.
@param dst the distances, of the size of `src`.
@param nearest `CV_32S`, or noArray(). Of equally near sites it names the first in raster order;
under the chessboard metric, the first of those among them that are nearest by L1.
@param options the sites, the metric and the form of the results.
@param stream the stream for a GpuMat.
*/
CV_EXPORTS void exactDistance(InputArray src, OutputArray dst, OutputArray nearest = noArray(),
                              const DistanceOptions& options = {}, StreamRef stream = {});

//! @}

} // namespace xaccel
} // namespace cv

#endif
