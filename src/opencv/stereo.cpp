#include <opencv2/xaccel/stereo.hpp>

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"

#include <opencv2/xaccel/xa_stereo.h>

namespace cv {
namespace xaccel {
namespace {

xa_stereo_options coreOptions(const StereoOptions& options)
{
    xa_stereo_options core = xa_stereo_defaults();
    core.min_disparity = options.minDisparity;
    core.disparities = options.disparities;
    core.iterations = options.iterations;
    core.levels = options.levels;
    core.candidates = options.candidates;
    core.bits = options.bits;
    core.max_data_term = options.maxDataTerm;
    core.data_weight = options.dataWeight;
    core.max_disc_term = options.maxDiscTerm;
    core.disc_single_jump = options.discSingleJump;
    core.cost = choice("cost", options.cost, XA_STEREO_COST_ABSOLUTE_DIFFERENCE);
    core.check = choice("check", options.check, XA_STEREO_CHECK_NONE);
    core.order = choice("order", options.order, XA_ORDER_RGB);
    core.local_minima = options.localMinima;
    core.subpixel = options.subpixel;
    return core;
}

void adopt(const xa_stereo_options& core, StereoOptions& options)
{
    options.minDisparity = core.min_disparity;
    options.disparities = core.disparities;
    options.iterations = core.iterations;
    options.levels = core.levels;
    options.candidates = core.candidates;
    options.bits = core.bits;
    options.maxDataTerm = core.max_data_term;
    options.dataWeight = core.data_weight;
    options.maxDiscTerm = core.max_disc_term;
    options.discSingleJump = core.disc_single_jump;
    options.cost = core.cost;
    options.check = core.check;
    options.order = core.order;
    options.localMinima = core.local_minima;
    options.subpixel = core.subpixel;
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
    const xa_image rightView = call.input(right);
    xa_stereo_outputs outputs = {};
    outputs.disparity = call.output("disparity", disparity, call.size(), type);
    outputs.confidence = call.output("confidence", confidence, call.size(), CV_8U);
    call.finish(xa_stereo(call.context(), &call.image(), &rightView, &core, &outputs));
}

} // namespace xaccel
} // namespace cv
