#ifndef OPENCV_XACCEL_LABEL_HPP
#define OPENCV_XACCEL_LABEL_HPP

#include "opencv2/xaccel/device.hpp"

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** What a component's label is. */
enum Numbering {
    NUMBERING_CONSECUTIVE = 0, //!< 1 … count in raster order; the background is 0
    NUMBERING_FIRST_PIXEL = 1  //!< the smallest `y * cols + x`, plus 1 if there is a background
};

/** The named methods are those of Oliveira and Lotufo (2010), for comparison. They need
LabelOptions::forMethod(), give no statistics, and may wait for the device. */
enum LabelMethod {
    LABEL_AUTO = 0,      //!< the fast one
    LABEL_GOLD = 1,      //!< serial union-find on the host
    LABEL_UF = 2,        //!< union-find in tiles, then across their borders
    LABEL_UF_HYBRID = 3, //!< the same, with the borders joined on the host
    LABEL_LEQUIV = 4,    //!< rounds of label equivalence
    LABEL_NAIVE_PROP = 5 //!< rounds of taking the smallest neighbouring label
};

/** @brief The options of label(). */
struct CV_EXPORTS_W_SIMPLE LabelOptions {
    /** @brief The defaults. */
    CV_WRAP LabelOptions();

    /** @brief The named methods' convention: 4-connected, by value, no background, first pixel. */
    CV_WRAP static LabelOptions forMethod(int method);

    CV_PROP_RW int connectivity;   //!< 8 (default) or 4
    CV_PROP_RW bool byValue;       //!< neighbours join only if equal; default false
    CV_PROP_RW bool hasBackground; //!< default true; can be false only by value
    CV_PROP_RW int64 background;   //!< the value of pixels that belong to no component; default 0
    CV_PROP_RW int numbering;      //!< a #Numbering; default #NUMBERING_CONSECUTIVE
    CV_PROP_RW int minArea; //!< smaller components become background; needs consecutive numbering
    CV_PROP_RW int maxArea; //!< and so do larger ones; by default all are kept
    CV_PROP_RW int method;  //!< a #LabelMethod; default #LABEL_AUTO
    /** `CV_32S` (default); or `CV_16U`, for up to 65,535 components numbered consecutively. */
    CV_PROP_RW int dtype;
    int64 reserved[8]; //!< room for later options
};

/** @brief Labels the connected components of a mask, or of an image of values.

@param image one channel of 8-, 16- or 32-bit integers; at most 2³¹ − 1 pixels.
@param labels the result, of the image's size.
@param options what joins, and how components are numbered.
@param stream for a cuda::GpuMat. The call waits for it.
@return the number of components, without the background.
*/
CV_EXPORTS_W int label(InputArray image, OutputArray labels,
                       const LabelOptions& options = LabelOptions(),
                       const StreamRef& stream = StreamRef());

/** @brief label() with tables of count + 1 rows, in which row i describes label i.

Any table may be noArray(). Where the background is empty, its integers are 0 and its floats NaN.

@param image, labels, options, stream as for label(). The numbering must be consecutive.
@param stats `CV_32S`: left, top, width, height, area.
@param centroids `CV_64F`: the mean of x and of y.
@param covariances `CV_64F`: the variance of x, the covariance, the variance of y.
@param intensity `CV_64F`: the minimum, maximum and mean of `values`; empty without them.
@param values one channel of integers or of `CV_32F`, of the image's size.
@return the number of components, without the background.
*/
CV_EXPORTS_W int labelWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                OutputArray centroids, OutputArray covariances = noArray(),
                                OutputArray intensity = noArray(), InputArray values = noArray(),
                                const LabelOptions& options = LabelOptions(),
                                const StreamRef& stream = StreamRef());

/** @brief label() that only enqueues, if every array is a cuda::GpuMat.

@param image, labels, options, stream as for label().
@param count one row of two `CV_32S`: the count, and a status that is not 0 if 16-bit labels
overflowed; or noArray().
*/
CV_EXPORTS void labelAsync(InputArray image, OutputArray labels, OutputArray count,
                           const LabelOptions& options = LabelOptions(),
                           const StreamRef& stream = StreamRef());

/** @brief labelWithStats() that only enqueues, if every array is a cuda::GpuMat.

@param image, labels, count, options, stream as for labelAsync().
@param capacity the tables' rows. Labels past them are counted but not described; rows past the
count are unspecified.
@param stats, centroids, covariances, intensity, values as for labelWithStats().
*/
CV_EXPORTS void labelWithStatsAsync(InputArray image, OutputArray labels, OutputArray count,
                                    int capacity, OutputArray stats, OutputArray centroids,
                                    OutputArray covariances = noArray(),
                                    OutputArray intensity = noArray(),
                                    InputArray values = noArray(),
                                    const LabelOptions& options = LabelOptions(),
                                    const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::connectedComponents.

Labels are in the raster order of the components' first pixels, as with cv::CCL_WU.

@param image one channel of 8-, 16- or 32-bit integers; zero is the background.
@param labels the result: 0 for the background, and 1 … N − 1.
@param connectivity 8 or 4.
@param ltype `CV_32S` or `CV_16U`. More than 65,535 components in 16 bits throw.
@param stream for a cuda::GpuMat. The call waits for it.
@return N, the number of labels with the background's.
*/
CV_EXPORTS_W int connectedComponents(InputArray image, OutputArray labels, int connectivity = 8,
                                     int ltype = CV_32S, const StreamRef& stream = StreamRef());

/** @overload
`ccltype` is accepted for OpenCV's sake, and changes nothing. */
CV_EXPORTS_AS(connectedComponentsWithAlgorithm)
int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        int ccltype, const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::connectedComponentsWithStats.

@param image, labels, connectivity, ltype, stream as for connectedComponents().
@param stats N rows of `CV_32S`, in the columns of cv::ConnectedComponentsTypes; or noArray().
@param centroids N rows of `CV_64F`: the mean of x and of y; or noArray().
@return N, the number of labels with the background's.
*/
CV_EXPORTS_W int connectedComponentsWithStats(InputArray image, OutputArray labels,
                                              OutputArray stats, OutputArray centroids,
                                              int connectivity = 8, int ltype = CV_32S,
                                              const StreamRef& stream = StreamRef());

/** @overload
`ccltype` is accepted for OpenCV's sake, and changes nothing. */
CV_EXPORTS_AS(connectedComponentsWithStatsWithAlgorithm)
int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                 OutputArray centroids, int connectivity, int ltype, int ccltype,
                                 const StreamRef& stream = StreamRef());

//! @}

} // namespace xaccel
} // namespace cv

#endif
