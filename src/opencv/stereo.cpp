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
    // Code for any cv::StereoMatcher sets these to what suits another, and must not fail for that.
    const bool despeckles = core.check == XA_STEREO_CHECK_MARK && core.speckle_range >= 0;
    core.speckle_size = despeckles ? std::max(core.speckle_size, 0) : 0;
    core.speckle_range = std::clamp<int>(core.speckle_range, 0, XA_STEREO_MAX_LABELS);
    return core;
}

void adopt(const xa_stereo_options& core, StereoOptions& options)
{
    XA_STEREO_OPTIONS(XA_OPTION_FROM_CORE);
}

} // namespace

StereoOptions::StereoOptions() : dtype(CV_16S), unused(), reserved()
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
    stereoMasked(left, right, noArray(), noArray(), disparity, confidence, options, stream);
}

void stereoMasked(InputArray left, InputArray right, InputArray mask, InputArray rightMask,
                  OutputArray disparity, OutputArray confidence, const StereoOptions& options,
                  const StreamRef& stream)
{
    const xa_stereo_options core = coreOptions(options);
    const bool isTyped = disparity.needed() && disparity.fixedType();
    const int type = oneOfTypes(isTyped ? "disparity" : "dtype",
                                isTyped ? disparity.type() : options.dtype, {CV_16S, CV_32F});
    Call call("left", left, stream, Call::Takes::batches);
    const Items &rights = call.inputItems("right", right), &masks = call.inputItems("mask", mask),
                &rightMasks = call.inputItems("rightMask", rightMask);
    const Items& disparities = call.outputItems("disparity", disparity, call.shape(), type);
    const Items& confidences = call.outputItems("confidence", confidence, call.shape(), CV_8U);
    call.run([&](Part part) {
        const xa_image inputs[] = {call.image(part), rights.image(part), masks.image(part),
                                   rightMasks.image(part)};
        xa_stereo_outputs outputs = {};
        outputs.disparity = disparities.image(part);
        outputs.confidence = confidences.image(part);
        return xa_stereo_masked(call.context(), &inputs[0], &inputs[1], &inputs[2], &inputs[3],
                                &core, &outputs);
    });
    call.finish();
}

} // namespace xaccel
} // namespace cv
