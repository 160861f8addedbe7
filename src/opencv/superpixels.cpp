#include "opencv/superpixels.hpp"

#include "opencv/bridge/call.hpp"
#include "opencv/bridge/counts.hpp"
#include "opencv/bridge/options.hpp"
#include "superpixels/options.h"

namespace cv {
namespace xaccel {
namespace {

void adopt(const xa_superpixels_options& core, SuperpixelsOptions& options)
{
    XA_SUPERPIXELS_OPTIONS(XA_OPTION_FROM_CORE);
}

// `recordsOf(call)` gives the room for the counts.
template <typename RecordsOf>
void segment(InputArray image, OutputArray labels, InputArray mask,
             const SuperpixelsOptions& options, const StreamRef& stream, RecordsOf recordsOf)
{
    const xa_superpixels_options core = coreOptions(options);
    Call call("image", image, stream, Call::Takes::batches);
    const Items& masks = call.inputItems("mask", mask);
    const Items& results = call.outputItems("labels", labels, call.shape(), CV_32S);
    const xa_image counts = recordsOf(call);
    call.run([&](Part part) {
        const xa_image inputs[] = {call.image(part), masks.image(part)};
        xa_superpixels_outputs outputs = {};
        outputs.labels = results.image(part);
        outputs.count = placeOf(counts, part);
        return xa_superpixels(call.context(), &inputs[0], &inputs[1], nullptr, &core, &outputs);
    });
    call.finish();
}

} // namespace

xa_superpixels_options coreOptions(const SuperpixelsOptions& options)
{
    xa_superpixels_options core = xa_superpixels_defaults();
    XA_SUPERPIXELS_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

SuperpixelsOptions::SuperpixelsOptions() : reserved()
{
    adopt(xa_superpixels_defaults(), *this);
}

SuperpixelsOptions SuperpixelsOptions::forMethod(int method)
{
    SuperpixelsOptions options;
    if (choice<SuperpixelsMethod>("method", method, SUPERPIXELS_BASS) == SUPERPIXELS_BASS)
        adopt(xa_superpixels_bass_defaults(), options);
    return options;
}

int superpixels(InputArray image, OutputArray labels, InputArray mask,
                const SuperpixelsOptions& options, const StreamRef& stream)
{
    std::vector<xa_count> counts;
    segment(image, labels, mask, options, stream, [&](const Call& call) {
        counts.resize(call.items());
        return viewOf(counts);
    });
    return totalOf(counts);
}

void superpixelsAsync(InputArray image, OutputArray labels, OutputArray count, InputArray mask,
                      const SuperpixelsOptions& options, const StreamRef& stream)
{
    segment(image, labels, mask, options, stream,
            [&](Call& call) { return call.records("count", count, 2, CV_32S); });
}

} // namespace xaccel
} // namespace cv
