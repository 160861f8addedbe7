#ifndef OPENCV_XACCEL_STEREO_HPP
#define OPENCV_XACCEL_STEREO_HPP

#include "opencv2/xaccel/device.hpp"

#if CV_VERSION_MAJOR >= 5
#include <opencv2/stereo.hpp>
#else
#include <opencv2/calib3d.hpp>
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

/** @brief Stereo matching by constant-space belief propagation (Yang, Wang and Ahuja, 2010).

It has the parameters of cv::cuda::StereoConstantSpaceBP, with other defaults, and the output of
cv::StereoSGBM. The images are grey, BGR or BGRA, of 8 or 16 bits.

A pixel costs `DataWeight * min(δ, MaxDataTerm)`, and two neighbours whose disparities differ by Δ
cost `min(DiscSingleJump * Δ, MaxDiscTerm)`. Each of these four is from 0 to 10⁶. compute() throws
for a parameter outside its limits, and changes none, so threads may share a matcher. `BlockSize`,
`SpeckleWindowSize`, `SpeckleRange` and `Disp12MaxDiff` read 0 and ignore writes.
*/
class CV_EXPORTS StereoConstantSpaceBP : public StereoMatcher {
public:
    /** @param ndisp how many disparities are searched, from 1 to 1,024.
    @param iters iterations per level, from 1 to 1,000.
    @param levels from 1 to 8. The search starts on blocks of 2^(levels − 1) pixels a side.
    @param nr_plane the disparities that a block of 2×2 pixels keeps, from 1 to 1,024. More than 8
    act as 8.
    @param msg_type `CV_32F` or `CV_16S`. It has no effect: messages are bytes.
    */
    static Ptr<StereoConstantSpaceBP> create(int ndisp = 128, int iters = 6, int levels = 4,
                                             int nr_plane = 4, int msg_type = CV_32F);

    /** @brief Valid arguments for create() that suit images of the given size. */
    static void estimateRecommendedParams(int width, int height, int& ndisp, int& iters,
                                          int& levels, int& nr_plane);

    using StereoMatcher::compute;

    /** @brief Finds the disparity d at which each left pixel (x, y) matches (x − d, y) on the
    right.

    @param left the left image of a rectified pair.
    @param right the right one, of the same size and type.
    @param disparity see setDisparityType(). A destination of fixed type keeps its own.
    @param stream the stream for a cuda::GpuMat.
    */
    virtual void compute(InputArray left, InputArray right, OutputArray disparity,
                         StreamRef stream) = 0;

    /** @brief As compute(), with a `CV_8UC1` map of confidence: from 0 to 255, the share of a
    pixel's like-coloured surroundings that passed the left-right check and agree with it. */
    virtual void computeWithConfidence(InputArray left, InputArray right, OutputArray disparity,
                                       OutputArray confidence, StreamRef stream = {}) = 0;

    virtual int getNumIters() const = 0;
    virtual void setNumIters(int iters) = 0;

    virtual int getNumLevels() const = 0;
    virtual void setNumLevels(int levels) = 0;

    virtual int getNrPlane() const = 0;
    virtual void setNrPlane(int nr_plane) = 0;

    virtual int getMsgType() const = 0;
    virtual void setMsgType(int msg_type) = 0;

    /** Default 20. */
    virtual double getMaxDataTerm() const = 0;
    virtual void setMaxDataTerm(double max_data_term) = 0;

    /** Default 1. */
    virtual double getDataWeight() const = 0;
    virtual void setDataWeight(double data_weight) = 0;

    /** Default 24. */
    virtual double getMaxDiscTerm() const = 0;
    virtual void setMaxDiscTerm(double max_disc_term) = 0;

    /** Default 4. */
    virtual double getDiscSingleJump() const = 0;
    virtual void setDiscSingleJump(double disc_single_jump) = 0;

    /** Whether the search prefers the cost's local minima. Default true. */
    virtual bool getUseLocalInitDataCost() const = 0;
    virtual void setUseLocalInitDataCost(bool use_local_init_data_cost) = 0;

    /** A #StereoCost. Default #STEREO_COST_GRADIENT. */
    virtual int getCostType() const = 0;
    virtual void setCostType(int cost) = 0;

    /** A #StereoCheck. Default #STEREO_CHECK_FILL. */
    virtual int getLeftRightCheck() const = 0;
    virtual void setLeftRightCheck(int check) = 0;

    /** Whether disparities have fractions. Default true. */
    virtual bool getSubpixel() const = 0;
    virtual void setSubpixel(bool subpixel) = 0;

    /** `CV_16S`, the default, for sixteenths of a pixel, which needs a range within ±2,047; or
    `CV_32F` for pixels. */
    virtual int getDisparityType() const = 0;
    virtual void setDisparityType(int type) = 0;

    /** The bits in use in 16-bit images, from 8 to 16, of which the top 8 are matched. With 0, the
    default, those of each pair's largest sample. */
    virtual int getInputBits() const = 0;
    virtual void setInputBits(int bits) = 0;
};

/** @brief The same as StereoConstantSpaceBP::create(). */
CV_EXPORTS Ptr<StereoConstantSpaceBP> createStereoConstantSpaceBP(int ndisp = 128, int iters = 6,
                                                                  int levels = 4, int nr_plane = 4,
                                                                  int msg_type = CV_32F);

//! @}

} // namespace xaccel
} // namespace cv

#endif
