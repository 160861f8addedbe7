#ifndef OPENCV_XACCEL_STEREO_HPP
#define OPENCV_XACCEL_STEREO_HPP

#include "opencv2/xaccel/color.hpp"
#include "opencv2/xaccel/device.hpp"

#if CV_VERSION_MAJOR >= 5
#include "opencv2/stereo.hpp"
#else
#include "opencv2/calib3d.hpp"
#endif

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** How the difference δ between two pixels is measured. */
enum StereoCost {
    STEREO_COST_GRADIENT = 0,           //!< by the gradients round them; bears a change of exposure
    STEREO_COST_ABSOLUTE_DIFFERENCE = 1 //!< as in cv::cuda::StereoConstantSpaceBP
};

/** What becomes of a pixel on which the left and the right view disagree. */
enum StereoCheck {
    STEREO_CHECK_FILL = 0, //!< it takes a disparity from the pixels round it
    STEREO_CHECK_MARK = 1, //!< it gets the minimum disparity less 1, as in cv::StereoSGBM
    STEREO_CHECK_NONE = 2  //!< the right view is not solved, which is faster and less accurate
};

/** @brief The options of stereo().

A pixel costs `dataWeight * min(δ, maxDataTerm)`, and two neighbours whose disparities differ by Δ
cost `min(discSingleJump * Δ, maxDiscTerm)`. Each of these four is from 0 to 10⁶.
*/
struct CV_EXPORTS_W_SIMPLE StereoOptions {
    /** @brief The defaults. */
    CV_WRAP StereoOptions();

    /** @brief The defaults, with a range and levels that suit images of the given size. */
    CV_WRAP static StereoOptions forSize(Size size);

    CV_PROP_RW int minDisparity; //!< the first one searched, −32,768 … 32,767; default 0
    CV_PROP_RW int disparities;  //!< how many are searched, 1 … 1,024; default 128
    CV_PROP_RW int iterations;   //!< for each level, 1 … 1,000; default 6
    /** 1 … 8; default 4. Every disparity is tried on blocks of 2^(levels − 1) pixels a side, and on
    all sizes from there to 8. */
    CV_PROP_RW int levels;
    /** The disparities that a block of 2×2 pixels keeps, 1 … 1,024; default 4. More than 8 act as
    8. */
    CV_PROP_RW int candidates;
    /** The bits in use in 16-bit images, 8 … 16, of which the top 8 are matched. With 0, the
    default, each pair's own range is spread over 8 bits, apart from a few outliers. */
    CV_PROP_RW int bits;
    CV_PROP_RW double maxDataTerm;    //!< default 20
    CV_PROP_RW double dataWeight;     //!< default 1
    CV_PROP_RW double maxDiscTerm;    //!< default 24
    CV_PROP_RW double discSingleJump; //!< default 4
    CV_PROP_RW int cost;              //!< a #StereoCost; default #STEREO_COST_GRADIENT
    CV_PROP_RW int check;             //!< a #StereoCheck; default #STEREO_CHECK_FILL
    CV_PROP_RW int order;             //!< a #ChannelOrder; default #ORDER_BGR
    CV_PROP_RW bool localMinima;      //!< the search prefers the cost's local minima; default true
    CV_PROP_RW bool subpixel;         //!< disparities have fractions; default true
    /** `CV_16S` (default) holds sixteenths of a pixel, as from cv::StereoSGBM, and needs a range
    within ±2,047. `CV_32F` holds pixels. A destination of fixed type keeps its own. */
    CV_PROP_RW int dtype;
    int unused; //!< padding, which a copy by an older program need not keep
    /** With #STEREO_CHECK_MARK, patches of at most so many pixels are marked too, as by
    cv::filterSpeckles. Default 0, for none. */
    CV_PROP_RW int speckleSize;
    /** Neighbours are of one patch if their disparities differ by at most so many pixels; default
    1. A negative range turns the filter off. */
    CV_PROP_RW int speckleRange;
    int64 reserved[7]; //!< room for later options
};

/** @brief Finds the disparity d at which each left pixel (x, y) matches (x − d, y) on the right.

The method is constant-space belief propagation (Yang, Wang and Ahuja) @cite xaccel_yang2010.

@param left the left image of a rectified pair: 1, 3 or 4 channels of `CV_8U` or `CV_16U`; at most
131,072 pixels a side and 2²⁹ in all. It may be a batch, and so are the other arrays then.
@param right the right one, of the same size and type.
@param disparity the result, as StereoOptions::dtype describes it.
@param options the range, the costs and the form of the result.
@param stream for a cuda::GpuMat.
*/
CV_EXPORTS_W void stereo(InputArray left, InputArray right, OutputArray disparity,
                         const StereoOptions& options = StereoOptions(),
                         const StreamRef& stream = StreamRef());

/** @brief stereo() with a map of confidence.

@param left, right, disparity, options, stream as for stereo().
@param confidence `CV_8U`, from 0 to 255. It is high where the match is distinct, the views agree
and the surface is smooth.
*/
CV_EXPORTS_W void stereoWithConfidence(InputArray left, InputArray right, OutputArray disparity,
                                       OutputArray confidence,
                                       const StereoOptions& options = StereoOptions(),
                                       const StreamRef& stream = StreamRef());

/** @brief stereoWithConfidence() for images in which only some pixels show the scene, as after
rectification.

The others are matched with nothing, and those of the left image are marked, whatever the check.

@param left, right, disparity, options, stream as for stereo().
@param mask, rightMask `CV_8U`, of the images' size: 0 leaves a pixel of the left or of the right
image out. Either may be empty.
@param confidence as for stereoWithConfidence(), or noArray().
*/
CV_EXPORTS_W void stereoMasked(InputArray left, InputArray right, InputArray mask,
                               InputArray rightMask, OutputArray disparity,
                               OutputArray confidence = noArray(),
                               const StereoOptions& options = StereoOptions(),
                               const StreamRef& stream = StreamRef());

/** @brief Takes the place of cv::cuda::StereoConstantSpaceBP, with other defaults and the output
of cv::StereoSGBM.

OpenCV's accessors reach the StereoOptions under OpenCV's names. `SpeckleWindowSize` is
StereoOptions::speckleSize, and has no effect without #STEREO_CHECK_MARK. `BlockSize` and
`Disp12MaxDiff` read 0 and ignore writes. compute() changes no option, so threads may share a
matcher. save() and Algorithm::load() keep every option.
*/
class CV_EXPORTS_W StereoConstantSpaceBP : public cv::StereoMatcher {
public:
    /** @brief A matcher with these options, which compute() checks. */
    CV_WRAP static Ptr<StereoConstantSpaceBP>
    create(const StereoOptions& options = StereoOptions());

    /** @brief StereoOptions::forSize(), as arguments for createStereoConstantSpaceBP(). */
    CV_WRAP static void estimateRecommendedParams(int width, int height, CV_OUT int& ndisp,
                                                  CV_OUT int& iters, CV_OUT int& levels,
                                                  CV_OUT int& nr_plane);

    /** @brief The options for the next pair. */
    CV_WRAP virtual StereoOptions getOptions() const = 0;
    /** @copybrief getOptions */
    CV_WRAP virtual void setOptions(const StereoOptions& options) = 0;

    /** @brief Calls stereo() with this matcher's options. */
    CV_WRAP void compute(InputArray left, InputArray right, OutputArray disparity) CV_OVERRIDE = 0;

    /** @overload */
    CV_WRAP virtual void compute(InputArray left, InputArray right, OutputArray disparity,
                                 const StreamRef& stream) = 0;

    /** @brief StereoOptions::iterations. */
    CV_WRAP virtual int getNumIters() const = 0;
    /** @copybrief getNumIters */
    CV_WRAP virtual void setNumIters(int iters) = 0;

    /** @brief StereoOptions::levels. */
    CV_WRAP virtual int getNumLevels() const = 0;
    /** @copybrief getNumLevels */
    CV_WRAP virtual void setNumLevels(int levels) = 0;

    /** @brief StereoOptions::candidates. */
    CV_WRAP virtual int getNrPlane() const = 0;
    /** @copybrief getNrPlane */
    CV_WRAP virtual void setNrPlane(int nr_plane) = 0;

    /** @brief `CV_32F` or `CV_16S`. It has no effect: messages are bytes. */
    CV_WRAP virtual int getMsgType() const = 0;
    /** @copybrief getMsgType */
    CV_WRAP virtual void setMsgType(int msg_type) = 0;

    /** @brief StereoOptions::maxDataTerm. */
    CV_WRAP virtual double getMaxDataTerm() const = 0;
    /** @copybrief getMaxDataTerm */
    CV_WRAP virtual void setMaxDataTerm(double max_data_term) = 0;

    /** @brief StereoOptions::dataWeight. */
    CV_WRAP virtual double getDataWeight() const = 0;
    /** @copybrief getDataWeight */
    CV_WRAP virtual void setDataWeight(double data_weight) = 0;

    /** @brief StereoOptions::maxDiscTerm. */
    CV_WRAP virtual double getMaxDiscTerm() const = 0;
    /** @copybrief getMaxDiscTerm */
    CV_WRAP virtual void setMaxDiscTerm(double max_disc_term) = 0;

    /** @brief StereoOptions::discSingleJump. */
    CV_WRAP virtual double getDiscSingleJump() const = 0;
    /** @copybrief getDiscSingleJump */
    CV_WRAP virtual void setDiscSingleJump(double disc_single_jump) = 0;

    /** @brief StereoOptions::localMinima. */
    CV_WRAP virtual bool getUseLocalInitDataCost() const = 0;
    /** @copybrief getUseLocalInitDataCost */
    CV_WRAP virtual void setUseLocalInitDataCost(bool use_local_init_data_cost) = 0;
};

/** @brief Takes the place of cv::cuda::createStereoConstantSpaceBP.

@param ndisp StereoOptions::disparities.
@param iters StereoOptions::iterations.
@param levels StereoOptions::levels.
@param nr_plane StereoOptions::candidates.
@param msg_type `CV_32F` or `CV_16S`. It has no effect.
*/
CV_EXPORTS_W Ptr<StereoConstantSpaceBP> createStereoConstantSpaceBP(int ndisp = 128, int iters = 6,
                                                                    int levels = 4,
                                                                    int nr_plane = 4,
                                                                    int msg_type = CV_32F);

//! @}

} // namespace xaccel
} // namespace cv

#endif
