#include <opencv2/xaccel/stereo.hpp>

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"
#include "stereo/options.h"

namespace cv {
namespace xaccel {
namespace {

xa_stereo_options coreOptions(const StereoOptions& options)
{
    xa_stereo_options core = xa_stereo_defaults();
    XA_STEREO_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

void adopt(const xa_stereo_options& core, StereoOptions& options)
{
    XA_STEREO_OPTIONS(XA_OPTION_FROM_CORE);
}

} // namespace

StereoOptions::StereoOptions() : dtype(CV_16S), reserved()
{
    adopt(xa_stereo_defaults(), *this);
}

StereoOptions StereoOptions::forSize(Size size)
{
    StereoOptions options;
    adopt(xa_stereo_recommended(size.width, size.height), options);
    return options;
}

void stereo(InputArray left, InputArray right, OutputArray disparity, const StereoOptions& options,
            const StreamRef& stream)
{
    stereoWithConfidence(left, right, disparity, noArray(), options, stream);
}

void stereoWithConfidence(InputArray left, InputArray right, OutputArray disparity,
                          OutputArray confidence, const StereoOptions& options,
                          const StreamRef& stream)
{
    const xa_stereo_options core = coreOptions(options);
    const bool isTyped = disparity.needed() && disparity.fixedType();
    const int type = oneOfTypes(isTyped ? "disparity" : "dtype",
                                isTyped ? disparity.type() : options.dtype, {CV_16S, CV_32F});
    Call call("left", left, stream);
    const xa_image rightView = call.input("right", right);
    xa_stereo_outputs outputs = {};
    outputs.disparity = call.output("disparity", disparity, call.size(), type);
    outputs.confidence = call.output("confidence", confidence, call.size(), CV_8U);
    call.finish(xa_stereo(call.context(), &call.image(), &rightView, &core, &outputs));
}

} // namespace xaccel
} // namespace cv
