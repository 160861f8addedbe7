#include "opencv/superpixels.hpp"

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"

#include <opencv2/xaccel/xa_superpixels.h>

namespace cv {
namespace xaccel {
namespace {

xa_superpixels_options coreOptions(const SuperpixelsOptions& options)
{
    xa_superpixels_options core = xa_superpixels_defaults();
    core.size = options.size;
    core.count = options.count;
    core.min_area = options.minArea;
    core.iterations = options.iterations;
    core.compactness = options.compactness;
    core.color_deviation = options.colorDeviation;
    core.beta = options.beta;
    core.alpha = options.alpha;
    core.split_and_merge = options.splitAndMerge;
    core.order = choice("order", options.order, XA_ORDER_RGB);
    return core;
}

} // namespace

SuperpixelsOptions::SuperpixelsOptions() : reserved()
{
    const xa_superpixels_options core = xa_superpixels_defaults();
    size = core.size;
    count = core.count;
    minArea = core.min_area;
    iterations = core.iterations;
    compactness = core.compactness;
    colorDeviation = core.color_deviation;
    beta = core.beta;
    alpha = core.alpha;
    splitAndMerge = core.split_and_merge;
    order = core.order;
}

void followSuperpixels(InputArray image, InputArray previous, OutputArray labels, OutputArray count,
                       OutputArray origins, InputArray mask, const SuperpixelsOptions& options,
                       const StreamRef& stream)
{
    const xa_superpixels_options core = coreOptions(options);
    Call call("image", image, stream);
    const xa_image maskView = call.input(mask), previousView = call.input(previous);
    xa_superpixels_outputs outputs = {};
    outputs.labels = call.output("labels", labels, call.size(), CV_32S);
    outputs.count = call.count(count);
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
