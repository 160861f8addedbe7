#ifndef OPENCV_XACCEL_DISTANCE_HPP
#define OPENCV_XACCEL_DISTANCE_HPP

#include "opencv2/imgproc.hpp"
#include "opencv2/xaccel/device.hpp"

#if CV_VERSION_MAJOR >= 5
#include "opencv2/geometry.hpp" // for DIST_L2 and its like
#endif

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** The pixels that distances are measured to. */
enum Sites {
    SITES_ZERO = 0,    //!< as in OpenCV and SciPy
    SITES_NONZERO = 1, //!< the others
    SITES_OTHER = 2    //!< for a pixel that is not zero, those of any other value
};

/** How distance is measured. */
enum Metric {
    METRIC_EUCLIDEAN = 0, //!< √(dx² + dy² + dz²)
    METRIC_L1 = 1,        //!< |dx| + |dy| + |dz|
    METRIC_CHESSBOARD = 2 //!< the largest of |dx|, |dy| and |dz|
};

/** How distanceWithNearest() names a site. */
enum SiteNaming {
    SITE_INDEX = 0,    //!< `(z * height + y) * width + x`; -1 for none
    SITE_RANK = 1,     //!< its place among the sites in raster order, from 1; 0 for none
    SITE_COMPONENT = 2 //!< the label of its 8- or 26-connected group of sites, from 1; 0 for none
};

/** Both methods give the same result. */
enum DistanceMethod {
    DISTANCE_AUTO = 0,       //!< the fast one
    DISTANCE_BRUTE_FORCE = 1 //!< each pixel searches the whole image; at most 2²² pixels
};

/** @brief The options of distance(). */
struct CV_EXPORTS_W_SIMPLE DistanceOptions {
    /** @brief The defaults. */
    CV_WRAP DistanceOptions();

    CV_PROP_RW int to;     //!< a #Sites; default #SITES_ZERO
    CV_PROP_RW int metric; //!< a #Metric; default #METRIC_EUCLIDEAN
    /** A pixel's width; default 1. Other values need the Euclidean metric and `CV_32F`. */
    CV_PROP_RW double spacingX;
    CV_PROP_RW double spacingY;    //!< likewise its height
    CV_PROP_RW double maxDistance; //!< farther sites count as absent; default infinity
    /** Sites get minus their distance to the nearest pixel that is no site, and that pixel as their
    nearest. Needs #SITE_INDEX. Default false. */
    CV_PROP_RW bool isSigned;
    CV_PROP_RW int naming; //!< a #SiteNaming; default #SITE_INDEX
    CV_PROP_RW int method; //!< a #DistanceMethod; default #DISTANCE_AUTO
    /** `CV_32F` (default) holds the distance, or infinity without a site. `CV_32S`, `CV_8U` and
    OpenCV 5's `CV_64S` hold an exact integer, which for the Euclidean metric is the **squared**
    distance, or their largest value without a site. `CV_8U` saturates. */
    CV_PROP_RW int dtype;
    CV_PROP_RW double spacingZ; //!< from one slice of a volume to the next; default 1
    CV_PROP_RW bool border;     //!< all that lies outside the image is a site too; default false
    int64 reserved[6];          //!< room for later options
};

/** @brief Finds each pixel's exact distance to the nearest site.

@param image one channel of 8-, 16- or 32-bit integers: an image or a volume of at most 2³¹ − 1
pixels and 2³⁰ a side, or a batch of them.
@param distances the result, of the image's size.
@param options the sites, the metric and the form of the results.
@param stream for a cuda::GpuMat.
*/
CV_EXPORTS_W void distance(InputArray image, OutputArray distances,
                           const DistanceOptions& options = DistanceOptions(),
                           const StreamRef& stream = StreamRef());

/** @brief distance() with the nearest site itself.

@param image, distances, options, stream as for distance().
@param nearest `CV_32S`. Of equally near sites it names the first in raster order; under the
chessboard metric, the first of those among them that are nearest by L1. In a volume, each
slice puts forward one site by that rule, and the same rule chooses among those.
*/
CV_EXPORTS_W void distanceWithNearest(InputArray image, OutputArray distances, OutputArray nearest,
                                      const DistanceOptions& options = DistanceOptions(),
                                      const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::distanceTransform.

The Euclidean distance is exact whatever the mask size, and infinite if no pixel is zero.

@param src one channel of 8-, 16- or 32-bit integers, also a volume or a batch. If it is empty, so
is `dst`.
@param dst each pixel's distance to the nearest zero pixel.
@param distanceType cv::DIST_L2, cv::DIST_L1 or cv::DIST_C.
@param maskSize cv::DIST_MASK_3, cv::DIST_MASK_5 or cv::DIST_MASK_PRECISE; it changes nothing.
@param dstType with cv::DIST_L1, `CV_8U` gives bytes, which saturate. All else gives `CV_32F`.
@param stream for a cuda::GpuMat.
*/
CV_EXPORTS_W void distanceTransform(InputArray src, OutputArray dst, int distanceType, int maskSize,
                                    int dstType = CV_32F, const StreamRef& stream = StreamRef());

/** @overload
@param src, distanceType, maskSize, stream as without labels.
@param dst the distances, as `CV_32F`.
@param labels `CV_32S`: the label of the nearest zero pixel, from 1 in raster order, or 0 for none.
@param labelType cv::DIST_LABEL_CCOMP labels each 8-connected group of zero pixels, and
cv::DIST_LABEL_PIXEL each zero pixel.
*/
CV_EXPORTS_AS(distanceTransformWithLabels)
void distanceTransform(InputArray src, OutputArray dst, OutputArray labels, int distanceType,
                       int maskSize, int labelType = DIST_LABEL_CCOMP,
                       const StreamRef& stream = StreamRef());

//! @}

} // namespace xaccel
} // namespace cv

#endif
