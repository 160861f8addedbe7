#ifndef OPENCV_XACCEL_SUPERPIXELS_HPP
#define OPENCV_XACCEL_SUPERPIXELS_HPP

#include "opencv2/xaccel/device.hpp"

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** @brief Superpixels that are small where there is detail and large where there is none.

The model is that of Uziel, Ronen and Freifeld, "Bayesian Adaptive Superpixel Segmentation" (2019).
Labels run from 0 without gaps, and each is one 4-connected piece.

Call iterate() on each image, then ask for the results. They stay where the image was. For a
cuda::GpuMat, iterate() only enqueues and the getters wait for it; an OpenCV built without CUDA
cannot allocate such results, so use compute() there.
*/
class CV_EXPORTS Superpixels : public Algorithm {
public:
    /** The settings, which are checked when they are used. */
    struct CV_EXPORTS Params {
        Params();

        int size;       //!< the side of a typical region, 2 … 65535; default 15
        int count;      //!< if not 0 (the default), the regions wanted; replaces `size` and `alpha`
        int minArea;    //!< smaller regions join a neighbour, if they have one; default 0
        int iterations; //!< pairs of sweeps at each step of the schedule, 1 … 100; default 1
        double compactness;     //!< the weight of position, 0 … 1000; default 1
        double colourDeviation; //!< σ of a region's colour in CIELAB units, 0.25 … 50; default 2
        double beta;            //!< the Potts weight, 0 … 100: more is smoother; default 0.75
        double alpha;           //!< 0.01 … 100: more gives more regions; default 1
        bool splitAndMerge;     //!< default true; without it the regions stay alike in size
        bool rgb;               //!< the channels are in RGB order; default false, which is BGR
        bool video; //!< iterate() starts from the last frame's regions, if it had this size;
                    //!< default false
    };

    static Ptr<Superpixels> create(const Params& params = Params());

    virtual Params getParams() const = 0;
    virtual void setParams(const Params& params) = 0;

    /** @brief Segments an image and keeps the result. clear() forgets it, as after a cut in a
    video.

    @param image sRGB or grey: 1, 3 or 4 channels of CV_8U, CV_16U or CV_32F (from 0 to 1).
    @param mask optional CV_8UC1; where it is 0 the label is −1.
    @param stream the stream for a cuda::GpuMat.
    */
    virtual void iterate(InputArray image, InputArray mask = noArray(), StreamRef stream = {}) = 0;

    /** @brief Segments an image into the caller's arrays, and keeps nothing.

    @param image as for iterate().
    @param labels CV_32SC1.
    @param count optional 1×2 CV_32SC1: the number of superpixels, and 0 unless the image held a bad
    float. In a cuda::GpuMat it does not make the call wait.
    @param mask as for iterate().
    @param stream the stream for a cuda::GpuMat.
    */
    virtual void compute(InputArray image, OutputArray labels, OutputArray count = noArray(),
                         InputArray mask = noArray(), StreamRef stream = {}) const = 0;

    virtual int getNumberOfSuperpixels() const = 0;

    /** @brief Copies the CV_32SC1 labels. */
    virtual void getLabels(OutputArray labels) const = 0;

    /** @brief A CV_32SC1 column: each region's label in the frame that it started from, or −1. */
    virtual void getOrigins(OutputArray origins) const = 0;

    /** @brief Marks the borders between labels with 255.

    @param contours CV_8UC1.
    @param thickLine whether to mark both sides of a border, or only the left and upper one.
    */
    virtual void getLabelContourMask(OutputArray contours, bool thickLine = true) const = 0;

    /** @brief Tables with a row for each region; pass noArray() for those not wanted.

    @param areas CV_32SC1, one column.
    @param centroids CV_64FC1: the mean of x and of y.
    @param covariances CV_64FC1: the variance of x, the covariance, and the variance of y.
    */
    virtual void getShapes(OutputArray areas, OutputArray centroids = noArray(),
                           OutputArray covariances = noArray()) const = 0;

    /** @brief Averages an image over each region.

    @param image as for iterate(), and of the same size; it need not be the same image.
    @param colours optional CV_64FC1, with a row for each region and a column for each channel.
    @param meanImage optional, like `image`: each region in its mean colour, and 0 outside the mask.
    */
    virtual void getMeanColours(InputArray image, OutputArray colours,
                                OutputArray meanImage = noArray()) const = 0;

    /** @brief The CV_32SC1 rows (a, b, border length) for all labels a < b that touch, sorted. */
    virtual void getAdjacency(OutputArray edges) const = 0;
};

//! @}

} // namespace xaccel
} // namespace cv

#endif
