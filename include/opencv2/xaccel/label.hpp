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
    NUMBERING_FIRST_PIXEL = 1 //!< its first pixel's place in raster order; plus 1 with a background
};

/** The named methods are those of Oliveira and Lotufo @cite xaccel_oliveira2010, for comparison.
They need LabelOptions::forMethod(), take no volume, give no statistics, and may wait for the
device. */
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

    /** 8 (default) or 4. In a volume 26, 18 or 6, where 8 also stands for all neighbours. */
    CV_PROP_RW int connectivity;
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

@param image one channel of 8-, 16- or 32-bit integers: an image or a volume of at most 2³¹ − 1
pixels, or a batch of them. A mask whose background is 0 may also be `CV_32F`.
@param labels the result, of the image's size.
@param options what joins, and how components are numbered.
@param stream for a cuda::GpuMat. The call waits for it.
@return the number of components, without the background. For a batch, their sum over the items, up
to `INT_MAX`; labelAsync() gives each item's count, on the host too.
*/
CV_EXPORTS_W int label(InputArray image, OutputArray labels,
                       const LabelOptions& options = LabelOptions(),
                       const StreamRef& stream = StreamRef());

/** @brief label() with tables of count + 1 rows, in which row i describes label i.

Any table may be noArray(). Where the background is empty, its integers are 0 and its floats NaN.
A batch gets a vector of tables, each with the count + 1 rows of its item.

@param image, labels, options, stream as for label(). The numbering must be consecutive.
@param stats `CV_32S`: left, top, width, height, area. Of a volume, then front and depth.
@param centroids `CV_64F`: the mean of x and of y, and in a volume of z.
@param covariances `CV_64F`: xx, xy and yy, where xx is the variance of x. Of a volume, then xz, yz
and zz.
@param intensity `CV_64F`: the minimum, maximum and mean of `values`; empty without them.
@param values one channel of integers or of `CV_32F`, of the image's size.
@return as label() does.
*/
CV_EXPORTS_W int labelWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                OutputArray centroids, OutputArray covariances = noArray(),
                                OutputArray intensity = noArray(), InputArray values = noArray(),
                                const LabelOptions& options = LabelOptions(),
                                const StreamRef& stream = StreamRef());

/** @brief label() that only enqueues, if every array is a cuda::GpuMat.

@param image, labels, options, stream as for label().
@param count a row of two `CV_32S` for each item: the count, and a status that is not 0 if 16-bit
labels overflowed; or noArray(). It is also reallocated if its rows have gaps.
*/
CV_EXPORTS void labelAsync(InputArray image, OutputArray labels, OutputArray count,
                           const LabelOptions& options = LabelOptions(),
                           const StreamRef& stream = StreamRef());

/** @brief labelWithStats() that only enqueues, if every array is a cuda::GpuMat.

@param image, labels, count, options, stream as for labelAsync().
@param capacity the rows of each table. Labels past them are counted but not described; rows past
the count are unspecified.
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

@param image one channel of 8-, 16- or 32-bit integers or of `CV_32F`, also a volume or a batch;
zero is the background.
@param labels the result: 0 for the background, and 1 … N − 1.
@param connectivity 8 or 4; in a volume 26, 18 or 6, where 8 stands for 26.
@param ltype `CV_32S` or `CV_16U`. More than 65,535 components in 16 bits throw.
@param stream for a cuda::GpuMat. The call waits for it.
@return N, the number of labels with the background's. For a batch, its sum over the items.
*/
CV_EXPORTS_W int connectedComponents(InputArray image, OutputArray labels, int connectivity = 8,
                                     int ltype = CV_32S, const StreamRef& stream = StreamRef());

/** @overload
`ccltype` is accepted for OpenCV's sake, and changes nothing. */
CV_EXPORTS_AS(connectedComponentsWithAlgorithm)
int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        int ccltype, const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::connectedComponentsWithStats.

The tables of a volume or a batch are as for labelWithStats().

@param image, labels, connectivity, ltype, stream as for connectedComponents().
@param stats N rows of `CV_32S`, in the columns of cv::ConnectedComponentsTypes; or noArray().
@param centroids N rows of `CV_64F`: the mean of x and of y; or noArray().
@return N, the number of labels with the background's. For a batch, its sum over the items.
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
