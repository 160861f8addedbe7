#include "opencv/superpixels.hpp"

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"
#include "superpixels/options.h"

namespace cv {
namespace xaccel {
namespace {

xa_superpixels_options coreOptions(const SuperpixelsOptions& options)
{
    xa_superpixels_options core = xa_superpixels_defaults();
    XA_SUPERPIXELS_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

} // namespace

SuperpixelsOptions::SuperpixelsOptions() : reserved()
{
    const xa_superpixels_options core = xa_superpixels_defaults();
    SuperpixelsOptions& options = *this;
    XA_SUPERPIXELS_OPTIONS(XA_OPTION_FROM_CORE);
}

void followSuperpixels(InputArray image, InputArray previous, OutputArray labels, OutputArray count,
                       OutputArray origins, InputArray mask, const SuperpixelsOptions& options,
                       const StreamRef& stream)
{
    const xa_superpixels_options core = coreOptions(options);
    Call call("image", image, stream);
    const xa_image maskView = call.input("mask", mask);
    const xa_image previousView = call.input("previous", previous);
    xa_superpixels_outputs outputs = {};
    outputs.labels = call.output("labels", labels, call.size(), CV_32S);
    outputs.count = placeOf(call.records("count", count, 2, CV_32S));
    outputs.origins = call.output("origins", origins, {1, sizeOf(previousView).area()}, CV_32S);
    call.finish(
        xa_superpixels(call.context(), &call.image(), &maskView, &previousView, &core, &outputs));
}

int superpixels(InputArray image, OutputArray labels, InputArray mask,
                const SuperpixelsOptions& options, const StreamRef& stream)
{
    Matx<int, 1, 2> count;
    superpixelsAsync(image, labels, count, mask, options, stream);
    return count(0);
}

void superpixelsAsync(InputArray image, OutputArray labels, OutputArray count, InputArray mask,
                      const SuperpixelsOptions& options, const StreamRef& stream)
{
    followSuperpixels(image, noArray(), labels, count, noArray(), mask, options, stream);
}

} // namespace xaccel
} // namespace cv
