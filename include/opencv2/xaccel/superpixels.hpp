#ifndef OPENCV_XACCEL_SUPERPIXELS_HPP
#define OPENCV_XACCEL_SUPERPIXELS_HPP

#include "opencv2/xaccel/color.hpp"
#include "opencv2/xaccel/device.hpp"

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** How superpixels are found. */
enum SuperpixelsMethod {
    SUPERPIXELS_ADAPTIVE = 0, //!< xaccel's own, which is faster and follows edges better
    /** BASS @cite xaccel_uziel2019 as published, for sRGB and sizes up to 1,000. It takes no count,
    iterations, compactness or video. Start from SuperpixelsOptions::forMethod(). */
    SUPERPIXELS_BASS = 1
};

/** What an image's channels mean. */
enum SuperpixelsColor {
    SUPERPIXELS_SRGB = 0, //!< sRGB or grey, which is compared in CIELAB
    SUPERPIXELS_RAW = 1   //!< 1 to 256 numbers of any range, at their Euclidean distance
};

/** @brief The options of superpixels(). */
struct CV_EXPORTS_W_SIMPLE SuperpixelsOptions {
    /** @brief The defaults. */
    CV_WRAP SuperpixelsOptions();

    /** @brief The defaults of a #SuperpixelsMethod. BASS's `beta` and `alpha` are 0.5. */
    CV_WRAP static SuperpixelsOptions forMethod(int method);

    CV_PROP_RW int size;    //!< the side of a typical region, 2 … 65535; default 15
    CV_PROP_RW int count;   //!< if not 0 (the default), the regions wanted; replaces size and alpha
    CV_PROP_RW int minArea; //!< smaller regions join a neighbour, if they have one; default 0
    CV_PROP_RW int iterations;        //!< pairs of sweeps at each step, 1 … 100; default 1
    CV_PROP_RW double compactness;    //!< the weight of position, 0 … 1000; default 1
    CV_PROP_RW double colorDeviation; //!< σ within a region in CIELAB units, 0.25 … 50; default 2
    CV_PROP_RW double beta;        //!< the Potts weight, 0 … 100: more is smoother; default 0.75
    CV_PROP_RW double alpha;       //!< 0.01 … 100: more gives more regions; default 1
    CV_PROP_RW bool splitAndMerge; //!< default true; without it the regions stay alike in size
    CV_PROP_RW int order;          //!< a #ChannelOrder; default #ORDER_BGR
    CV_PROP_RW int method;         //!< a #SuperpixelsMethod; default #SUPERPIXELS_ADAPTIVE
    CV_PROP_RW int color;          //!< a #SuperpixelsColor; default #SUPERPIXELS_SRGB
    /** Takes the place of colorDeviation in two cases. For raw colour it is in the image's units,
    and 0, the default, measures it from each image. For BASS it is the authors' σ, up to 1, and 0
    means their 0.018. */
    CV_PROP_RW double sigma;
    int64 reserved[6]; //!< room for later options
};

/** @brief Divides an image into regions that are small where there is detail, and large elsewhere.

The cost of a pixel is that of Uziel, Ronen and Freifeld @cite xaccel_uziel2019.
The class Superpixels also measures the regions, and follows them through a video.

@param image sRGB or grey: 1, 3 or 4 channels of `CV_8U`, `CV_16U` or `CV_32F` (from 0 to 1); at
most 65,535 pixels a side and 2³⁰ in all. Raw colour may be of any depth but `CV_16F`. A
`std::vector` is a batch, and the other arrays are then vectors too.
@param labels `CV_32S`: from 0 without gaps, each one 4-connected piece.
@param mask empty, or `CV_8U` of the image's size; where it is 0 the label is −1.
@param options the number and the shape of the regions.
@param stream for a cuda::GpuMat. The call waits for it.
@return the number of regions, in all the items of a batch together.
*/
CV_EXPORTS_W int superpixels(InputArray image, OutputArray labels, InputArray mask = noArray(),
                             const SuperpixelsOptions& options = SuperpixelsOptions(),
                             const StreamRef& stream = StreamRef());

/** @brief superpixels() that only enqueues, if every array is a cuda::GpuMat.

@param image, labels, mask, options, stream as for superpixels().
@param count a row of two `CV_32S` for each item: the count, and a status that is not 0 if the image
held a NaN or a float far out of range; or noArray().
*/
CV_EXPORTS void superpixelsAsync(InputArray image, OutputArray labels, OutputArray count,
                                 InputArray mask = noArray(),
                                 const SuperpixelsOptions& options = SuperpixelsOptions(),
                                 const StreamRef& stream = StreamRef());

/** @brief superpixels() with the methods that ximgproc's superpixels have, and more measures.

Call iterate() on each image, then ask for the results. They stay where the image was: for a
cuda::GpuMat, which needs an OpenCV built with CUDA, iterate() only enqueues and the getters wait.
They wait on its stream, so a raw `cudaStream_t` must live until the next iterate() or clear().
save() and Algorithm::load() keep the options and the video mode.
*/
class CV_EXPORTS_W Superpixels : public Algorithm {
public:
    /** @brief An object with these options, which iterate() checks. */
    CV_WRAP static Ptr<Superpixels>
    create(const SuperpixelsOptions& options = SuperpixelsOptions());

    /** @brief The options for the next image. */
    CV_WRAP virtual SuperpixelsOptions getOptions() const = 0;
    /** @copybrief getOptions */
    CV_WRAP virtual void setOptions(const SuperpixelsOptions& options) = 0;

    /** @brief Whether an image starts from the last one's regions, if it had the same size.

    The default is false. A cut is noticed. clear() forgets the regions and their ids. */
    CV_WRAP virtual bool getVideoMode() const = 0;
    /** @copybrief getVideoMode */
    CV_WRAP virtual void setVideoMode(bool videoMode) = 0;

    /** @brief Segments an image and keeps the result. A refused image leaves the last result.

    @param image, mask, stream as for superpixels(), but no batch.
    */
    CV_WRAP virtual void iterate(InputArray image, InputArray mask = noArray(),
                                 const StreamRef& stream = StreamRef()) = 0;

    /** @brief How many regions the last image has. */
    CV_WRAP virtual int getNumberOfSuperpixels() const = 0;

    /** @brief Copies the `CV_32S` labels. */
    CV_WRAP virtual void getLabels(OutputArray labels) const = 0;

    /** @brief A `CV_32S` column: each region's label in the frame that it started from, or −1. */
    CV_WRAP virtual void getOrigins(OutputArray origins) const = 0;

    /** @brief In video mode, a `CV_64F` column of whole numbers: for each region an id that it
    keeps from frame to frame, and that no other region ever gets. */
    CV_WRAP void getIds(OutputArray ids) const;

    /** @brief Marks the borders between labels with 255.

    @param image `CV_8U`.
    @param thick_line whether to mark both sides of a border, or only the left and upper one.
    */
    CV_WRAP virtual void getLabelContourMask(OutputArray image, bool thick_line = true) const = 0;

    /** @brief Tables with a row for each region; any may be noArray().

    @param areas `CV_32S`, one column.
    @param centroids `CV_64F`: the mean of x and of y.
    @param covariances `CV_64F`: the variance of x, the covariance, the variance of y.
    */
    CV_WRAP virtual void getShapes(OutputArray areas, OutputArray centroids = noArray(),
                                   OutputArray covariances = noArray()) const = 0;

    /** @brief Averages an image over each region; either output may be noArray().

    @param image sRGB or grey as for iterate(), and of the same size; it need not be the same image.
    measure() takes raw colour.
    @param colors `CV_64F`, with a row for each region and a column for each channel.
    @param meanImage like `image`: each region in its mean colour, and 0 outside the mask.
    */
    CV_WRAP virtual void getMeanColors(InputArray image, OutputArray colors,
                                       OutputArray meanImage = noArray()) const = 0;

    /** @brief The `CV_32S` rows (a, b, border length) for all labels a < b that touch, sorted. */
    CV_WRAP virtual void getAdjacency(OutputArray edges) const = 0;
};

//! @}

} // namespace xaccel
} // namespace cv

#endif
