#ifndef OPENCV_XACCEL_LABEL_HPP
#define OPENCV_XACCEL_LABEL_HPP

#include "device.hpp"

#include <climits>

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** @brief Labels the connected components of a mask, as cv::connectedComponents does.

Labels are in the raster order of the components' first pixels, as with cv::CCL_WU.

@param image one channel of 8-, 16- or 32-bit integers; zero is the background.
@param labels the result: 0 for the background, and 1 … N − 1.
@param connectivity 8 or 4.
@param ltype CV_32S or CV_16U. More than 65,535 components in 16 bits throw.
@param stream the stream for a GpuMat. The call waits for it, to return N.
@return N, the number of labels with the background's.
*/
CV_EXPORTS int connectedComponents(InputArray image, OutputArray labels, int connectivity = 8,
                                   int ltype = CV_32S, StreamRef stream = {});

/** @overload
`ccltype` is accepted for OpenCV's sake, and changes nothing. */
CV_EXPORTS int connectedComponents(InputArray image, OutputArray labels, int connectivity,
                                   int ltype, int ccltype, StreamRef stream = {});

/** @brief connectedComponents() with a row of statistics for each label, the background's first.

@param image, labels, connectivity, ltype, stream as for connectedComponents().
@param stats N×5, CV_32S, in the columns of cv::ConnectedComponentsTypes; or noArray().
@param centroids N×2, CV_64F; or noArray().
*/
CV_EXPORTS int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                            OutputArray centroids, int connectivity = 8,
                                            int ltype = CV_32S, StreamRef stream = {});

/** @overload
`ccltype` is accepted for OpenCV's sake, and changes nothing. */
CV_EXPORTS int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                            OutputArray centroids, int connectivity, int ltype,
                                            int ccltype, StreamRef stream = {});

enum LabelNumbering {
    NUMBERING_CONSECUTIVE = 0, //!< 1 … count in raster order; the background is 0
    NUMBERING_FIRST_PIXEL = 1  //!< the smallest `y * cols + x`, plus 1 if there is a background
};

/** The named methods are those of Oliveira and Lotufo (2010), for comparison. They need
LabelOptions::forMethod(), give no statistics, and may wait for the device. */
enum LabelMethod {
    LABEL_AUTO = 0, //!< the fast one
    LABEL_GOLD = 1,
    LABEL_UF = 2,
    LABEL_UF_HYBRID = 3,
    LABEL_LEQUIV = 4,
    LABEL_NAIVE_PROP = 5
};

struct CV_EXPORTS LabelOptions {
    int connectivity = 8;      //!< 8 or 4
    bool byValue = false;      //!< neighbours join only if equal, not whenever both are foreground
    bool hasBackground = true; //!< can be false only by value
    int background = 0;        //!< the value of the pixels that belong to no component
    int numbering = NUMBERING_CONSECUTIVE; //!< a #LabelNumbering
    int minArea = 0;         //!< smaller components become background; needs consecutive numbering
    int maxArea = INT_MAX;   //!< and so do larger ones
    int ltype = CV_32S;      //!< or, with consecutive numbering, CV_16U
    int method = LABEL_AUTO; //!< a #LabelMethod

    /** @brief The named methods' convention: 4-connected, by value, no background, first pixel. */
    static LabelOptions forMethod(int method);
};

/** @brief Labels a mask or an image of values.

@param image one channel of 8-, 16- or 32-bit integers.
@param labels the result.
@param options what joins, and how components are numbered.
@param stream the stream for a GpuMat. The call waits for it, to return the count.
@return the number of components, without the background.
*/
CV_EXPORTS int label(InputArray image, OutputArray labels, const LabelOptions& options = {},
                     StreamRef stream = {});

/** @brief label() with tables of count + 1 rows, in which row i describes label i.

Any table may be noArray(). Where the background is empty, its integers are 0 and its floats NaN.

@param image, labels, options, stream as for label(). The numbering must be consecutive.
@param stats CV_32S: left, top, width, height, area.
@param centroids CV_64F: the mean of x and of y.
@param moments CV_64F: the variance of x, the covariance, the variance of y.
@param values what `intensity` measures: one channel of integers or CV_32F, of the image's size.
@param intensity CV_64F: the minimum, maximum and mean of `values`.
*/
CV_EXPORTS int labelWithStats(InputArray image, OutputArray labels, OutputArray stats,
                              OutputArray centroids, OutputArray moments = noArray(),
                              InputArray values = noArray(), OutputArray intensity = noArray(),
                              const LabelOptions& options = {}, StreamRef stream = {});

/** @brief label() that only enqueues, if every array is a GpuMat.

@param image, labels, options, stream as for label().
@param count 1×2, CV_32S: the count, and a status that is not 0 if 16-bit labels overflowed; or
noArray().
*/
CV_EXPORTS void labelAsync(InputArray image, OutputArray labels, OutputArray count,
                           const LabelOptions& options = {}, StreamRef stream = {});

/** @brief labelWithStats() that only enqueues, if every array is a GpuMat.

@param image, labels, count, options, stream as for labelAsync().
@param capacity the tables' rows. Labels past them are counted but not described; rows past the
count are unspecified.
@param stats, centroids, moments, values, intensity as for labelWithStats().
*/
CV_EXPORTS void labelWithStatsAsync(InputArray image, OutputArray labels, OutputArray count,
                                    int capacity, OutputArray stats, OutputArray centroids,
                                    OutputArray moments = noArray(), InputArray values = noArray(),
                                    OutputArray intensity = noArray(),
                                    const LabelOptions& options = {}, StreamRef stream = {});

//! @}

} // namespace xaccel
} // namespace cv

#endif
