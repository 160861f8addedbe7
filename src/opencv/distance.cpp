#include <opencv2/xaccel/distance.hpp>

#include "distance/options.h"
#include "opencv/bridge/call.hpp"
#include "opencv/bridge/options.hpp"
#include "opencv/distance_options.h"

namespace cv {
namespace xaccel {
namespace {

xa_distance_options coreOptions(const DistanceOptions& options)
{
    xa_distance_options core = xa_distance_defaults();
    XA_DISTANCE_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

xa_distance_options coreOptions(int distanceType, int maskSize, int labelType)
{
    xa_distance_options core;
    if (const char* fault = xa_read_distance_arguments(distanceType, maskSize, labelType, &core))
        CV_Error(Error::StsBadArg, fault);
    return core;
}

int checkedType(int dtype)
{
#if CV_VERSION_MAJOR >= 5
    return oneOfTypes("dtype", dtype, {CV_32F, CV_32S, CV_64S, CV_8U});
#else
    return oneOfTypes("dtype", dtype, {CV_32F, CV_32S, CV_8U});
#endif
}

void run(InputArray image, OutputArray distances, OutputArray nearest, int type,
         const xa_distance_options& options, const StreamRef& stream)
{
    Call call("image", image, stream, Call::Takes::stacks);
    const Items& distanceItems = call.outputItems("distances", distances, call.shape(), type);
    const Items& nearestItems = call.outputItems("nearest", nearest, call.shape(), CV_32S);
    call.run([&](Part part) {
        const xa_image pixels = call.image(part);
        xa_distance_outputs outputs = {};
        outputs.distance = distanceItems.image(part);
        outputs.nearest = nearestItems.image(part);
        return xa_distance(call.context(), &pixels, &options, &outputs);
    });
    call.finish();
}

// An empty image has empty results, as it has in OpenCV's form without labels.
void runAsOpenCv(InputArray src, OutputArray dst, OutputArray labels, int type,
                 const xa_distance_options& options, const StreamRef& stream)
{
    if (!src.empty())
        return run(src, dst, labels, type, options, stream);
#if CV_VERSION_MAJOR >= 5
    dst.release();
#else
    dst.create(0, 0, type); // version 4 gives it a type all the same
#endif
    labels.release();
}

} // namespace

DistanceOptions::DistanceOptions() : dtype(CV_32F), reserved()
{
    const xa_distance_options core = xa_distance_defaults();
    DistanceOptions& options = *this;
    XA_DISTANCE_OPTIONS(XA_OPTION_FROM_CORE);
}

void distance(InputArray image, OutputArray distances, const DistanceOptions& options,
              const StreamRef& stream)
{
    distanceWithNearest(image, distances, noArray(), options, stream);
}

void distanceWithNearest(InputArray image, OutputArray distances, OutputArray nearest,
                         const DistanceOptions& options, const StreamRef& stream)
{
    run(image, distances, nearest, checkedType(options.dtype), coreOptions(options), stream);
}

void distanceTransform(InputArray src, OutputArray dst, int distanceType, int maskSize, int dstType,
                       const StreamRef& stream)
{
    const bool isBytes = distanceType == XA_CV_DIST_L1 && dstType == CV_8U;
    runAsOpenCv(src, dst, noArray(), isBytes ? CV_8U : CV_32F,
                coreOptions(distanceType, maskSize, DIST_LABEL_CCOMP), stream);
}

void distanceTransform(InputArray src, OutputArray dst, OutputArray labels, int distanceType,
                       int maskSize, int labelType, const StreamRef& stream)
{
    runAsOpenCv(src, dst, labels, CV_32F, coreOptions(distanceType, maskSize, labelType), stream);
}

} // namespace xaccel
} // namespace cv
