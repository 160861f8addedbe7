#ifndef OPENCV_XACCEL_REGIONS_HPP
#define OPENCV_XACCEL_REGIONS_HPP

#include "opencv2/xaccel/device.hpp"

#include <vector>

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** What measure() can tell of a region. #xa_column says which are for images or for volumes. */
enum Column {
    COLUMN_LEFT = 0,
    COLUMN_TOP = 1,
    COLUMN_WIDTH = 2,
    COLUMN_HEIGHT = 3,
    COLUMN_AREA = 4,
    COLUMN_FRONT = 5,
    COLUMN_DEPTH = 6,
    COLUMN_CENTROID_X = 7,
    COLUMN_CENTROID_Y = 8,
    COLUMN_CENTROID_Z = 9,
    COLUMN_COVARIANCE_XX = 10,
    COLUMN_COVARIANCE_XY = 11,
    COLUMN_COVARIANCE_YY = 12,
    COLUMN_COVARIANCE_XZ = 13,
    COLUMN_COVARIANCE_YZ = 14,
    COLUMN_COVARIANCE_ZZ = 15,
    COLUMN_AXIS_MAJOR_LENGTH = 16,
    COLUMN_AXIS_MINOR_LENGTH = 17,
    COLUMN_ORIENTATION = 18,
    COLUMN_ECCENTRICITY = 19,
    COLUMN_PERIMETER = 20,
    COLUMN_PERIMETER_CROFTON = 21,
    COLUMN_SURFACE_AREA = 22,
    COLUMN_EULER_NUMBER = 23,
    COLUMN_TOUCHES_BORDER = 24,
    COLUMN_AREA_CONVEX = 25,
    COLUMN_SOLIDITY = 26,
    COLUMN_FERET_DIAMETER_MAX = 27,
    COLUMN_INTENSITY_MIN = 28, //!< each intensity takes a column for each channel of the values
    COLUMN_INTENSITY_MAX = 29,
    COLUMN_INTENSITY_MEAN = 30,
    COLUMN_INTENSITY_STD = 31,
    COLUMN_INTENSITY_SUM = 32
};

/** @brief The options of the functions on regions. Each heeds those that it names. */
struct CV_EXPORTS_W_SIMPLE RegionsOptions {
    /** @brief The defaults. */
    CV_WRAP RegionsOptions();

    /** 4 or 8, or in a volume 6, 18 or 26. Default 0, which is the fewest neighbours for
    watershed(), and otherwise all. */
    CV_PROP_RW int connectivity;
    CV_PROP_RW double prominence; //!< the deepest dip that does not separate two peaks; default 0.5
    CV_PROP_RW int n;             //!< how many components of each value to keep; default 1
    CV_PROP_RW int minArea;       //!< of a component to keep, in pixels; default 0
    CV_PROP_RW int maxArea;       //!< of a hole to fill, in pixels; by default any
    CV_PROP_RW double distance;   //!< how far to expand; default 1
    CV_PROP_RW double spacingX;   //!< a pixel's width; default 1
    CV_PROP_RW double spacingY;   //!< its height; default 1
    CV_PROP_RW double spacingZ;   //!< from one slice of a volume to the next; default 1
    int64 reserved[8];            //!< room for later options
};

/** @brief Measures each region of a label image, under its own id.

@param labels a *label image*: one channel of integer ids, in any order and with gaps. 0 is the
background, and none is negative. Here and below it may be a volume or a batch.
@param ids a column of the labels' type: those that are present, in ascending order.
@param table `CV_64F`, with a row for each of them.
@param columns the table's, each a #Column. Only these are computed.
@param values what the intensities measure: integers of up to 32 bits or `CV_32F`, with any number
of channels.
@param options heeds the spacings.
@param stream for a cuda::GpuMat.
@return the number of ids, in all the items together.
*/
CV_EXPORTS_W int measure(InputArray labels, OutputArray ids, OutputArray table,
                         const std::vector<int>& columns, InputArray values = noArray(),
                         const RegionsOptions& options = RegionsOptions(),
                         const StreamRef& stream = StreamRef());

/** @brief Replaces each id in `oldIds` by its counterpart in `newIds`, and every other by 0.

@param labels, stream as for measure().
@param oldIds a row or a column of integers, for all the items of a batch. Of repeated ones the last
holds.
@param newIds as many numbers of any type, such as a column of measure()'s table.
@param result of the type of `newIds`.
*/
CV_EXPORTS_W void relabel(InputArray labels, InputArray oldIds, InputArray newIds,
                          OutputArray result, const StreamRef& stream = StreamRef());

/** @brief Numbers the ids of a label image 1 … count, in ascending order.

@param labels, ids, stream as for measure().
@param result `CV_32S`.
@return the count, of all the items together.
*/
CV_EXPORTS_W int renumber(InputArray labels, OutputArray result, OutputArray ids = noArray(),
                          const StreamRef& stream = StreamRef());

/** @brief Of each value but 0, keeps the largest components. Ties go to the first in raster order.

@param image one channel of integers. A *component* is a connected set of equal pixels.
@param result of the image's type.
@param options heeds `n` and `connectivity`.
@param stream for a cuda::GpuMat.
*/
CV_EXPORTS_W void keepLargest(InputArray image, OutputArray result,
                              const RegionsOptions& options = RegionsOptions(),
                              const StreamRef& stream = StreamRef());

/** @brief Makes the small components 0.

@param image, result, stream as for keepLargest().
@param options heeds `minArea` and `connectivity`.
*/
CV_EXPORTS_W void removeSmall(InputArray image, OutputArray result, const RegionsOptions& options,
                              const StreamRef& stream = StreamRef());

/** @brief Makes the components that touch the border 0.

@param image, result, stream as for keepLargest().
@param options heeds `connectivity`.
*/
CV_EXPORTS_W void clearBorder(InputArray image, OutputArray result,
                              const RegionsOptions& options = RegionsOptions(),
                              const StreamRef& stream = StreamRef());

/** @brief Gives each hole the value round it, as xa_fill_holes() defines them.

@param image, result, stream as for keepLargest().
@param options heeds `maxArea`.
*/
CV_EXPORTS_W void fillHoles(InputArray image, OutputArray result,
                            const RegionsOptions& options = RegionsOptions(),
                            const StreamRef& stream = StreamRef());

/** @brief Gives the background near a region the id of its nearest pixel.

@param labels, result, stream as the image and the others of keepLargest().
@param options heeds `distance` and the spacings.
*/
CV_EXPORTS_W void expand(InputArray labels, OutputArray result,
                         const RegionsOptions& options = RegionsOptions(),
                         const StreamRef& stream = StreamRef());

/** @brief Floods an image from markers, as xa_watershed() defines it.

Unlike cv::watershed it floods the heights themselves, not the differences between colours, and
draws no lines between the regions.

@param image the heights: one channel of integers of up to 32 bits, or `CV_32F`.
@param markers a label image of the same size.
@param result the markers' ids, in their type, and 0 where no path leads.
@param mask optional; nothing is flooded where it is 0.
@param options heeds `connectivity`.
@param stream for a cuda::GpuMat.
*/
CV_EXPORTS_W void watershed(InputArray image, InputArray markers, OutputArray result,
                            InputArray mask = noArray(),
                            const RegionsOptions& options = RegionsOptions(),
                            const StreamRef& stream = StreamRef());

/** @brief Labels the peaks of an image, as xa_peaks() defines them.

@param image, mask, stream as for watershed().
@param result `CV_32S`: the peaks, numbered from 1 in raster order.
@param options heeds `prominence`.
@return their count, in all the items together.
*/
CV_EXPORTS_W int peaks(InputArray image, OutputArray result, InputArray mask = noArray(),
                       const RegionsOptions& options = RegionsOptions(),
                       const StreamRef& stream = StreamRef());

/** @brief Labels the objects of a mask, and splits those that touch, as xa_split() does.

Its name differs so that a program which uses both namespaces can still call cv::split.

@param mask one channel of integers of up to 32 bits.
@param result `CV_32S`: a label from 1 for every pixel of the mask.
@param options heeds the spacings, and `prominence` in their units.
@param stream for a cuda::GpuMat.
@return the count of the objects, in all the items together.
*/
CV_EXPORTS_W int splitTouching(InputArray mask, OutputArray result,
                               const RegionsOptions& options = RegionsOptions(),
                               const StreamRef& stream = StreamRef());

//! @}

} // namespace xaccel
} // namespace cv

#endif
