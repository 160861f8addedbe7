// stereo() as a cv::StereoMatcher.
#include <opencv2/xaccel/stereo.hpp>

#include "opencv/bridge/options.hpp"
#include "opencv/bridge/settings.hpp"
#include "stereo/options.h"

namespace cv {
namespace xaccel {
namespace {

struct Settings {
    StereoOptions options;
    int messageType = CV_32F;

    SavedSettings saved()
    {
        SavedSettings all = {{XA_STEREO_OPTIONS(XA_OPTION_SETTING)}, {XA_STEREO_SAVED_CHANGES}};
        all.settings.push_back({"dtype", &options.dtype});
        all.settings.push_back({"msgType", &messageType});
        return all;
    }
};

// clang-format off
#define XA_PROPERTY(Type, Name, member) \
    Type get##Name() const override { return settings_.member; } \
    void set##Name(Type value) override { settings_.member = value; }

#define XA_IGNORED_PROPERTY(Name) \
    int get##Name() const override { return 0; } \
    void set##Name(int) override {}
// clang-format on

class StereoAlgorithm final : public WithSettings<StereoConstantSpaceBP, Settings> {
public:
    using WithSettings::WithSettings;

    String getDefaultName() const override { return "xaccel_StereoConstantSpaceBP"; }

    void compute(InputArray left, InputArray right, OutputArray disparity) override
    {
        compute(left, right, disparity, {});
    }

    void compute(InputArray left, InputArray right, OutputArray disparity,
                 const StreamRef& stream) override
    {
        oneOfTypes("msg_type", settings_.messageType, {CV_32F, CV_16S});
        stereo(left, right, disparity, settings_.options, stream);
    }

    XA_PROPERTY(int, MinDisparity, options.minDisparity)
    XA_PROPERTY(int, NumDisparities, options.disparities)
    XA_PROPERTY(int, NumIters, options.iterations)
    XA_PROPERTY(int, NumLevels, options.levels)
    XA_PROPERTY(int, NrPlane, options.candidates)
    XA_PROPERTY(int, MsgType, messageType)
    XA_PROPERTY(double, MaxDataTerm, options.maxDataTerm)
    XA_PROPERTY(double, DataWeight, options.dataWeight)
    XA_PROPERTY(double, MaxDiscTerm, options.maxDiscTerm)
    XA_PROPERTY(double, DiscSingleJump, options.discSingleJump)
    XA_PROPERTY(bool, UseLocalInitDataCost, options.localMinima)
    XA_PROPERTY(int, SpeckleWindowSize, options.speckleSize)
    XA_PROPERTY(int, SpeckleRange, options.speckleRange)
    XA_IGNORED_PROPERTY(BlockSize)
    XA_IGNORED_PROPERTY(Disp12MaxDiff)
};

} // namespace

Ptr<StereoConstantSpaceBP> StereoConstantSpaceBP::create(const StereoOptions& options)
{
    return makePtr<StereoAlgorithm>(options);
}

void StereoConstantSpaceBP::estimateRecommendedParams(int width, int height, int& ndisp, int& iters,
                                                      int& levels, int& nr_plane)
{
    const StereoOptions options = StereoOptions::forSize({width, height});
    ndisp = options.disparities;
    iters = options.iterations;
    levels = options.levels;
    nr_plane = options.candidates;
}

Ptr<StereoConstantSpaceBP> createStereoConstantSpaceBP(int ndisp, int iters, int levels,
                                                       int nr_plane, int msg_type)
{
    Ptr<StereoConstantSpaceBP> matcher = StereoConstantSpaceBP::create();
    matcher->setNumDisparities(ndisp);
    matcher->setNumIters(iters);
    matcher->setNumLevels(levels);
    matcher->setNrPlane(nr_plane);
    matcher->setMsgType(msg_type);
    return matcher;
}

} // namespace xaccel
} // namespace cv
