#include "opencv/arrays.hpp"
#include "opencv/distance_options.h"

#include <opencv2/xaccel/distance.hpp>

namespace cv {
namespace xaccel {
namespace {

void run(InputArray src, OutputArray dst, OutputArray nearest, int dstType,
         const xa_distance_options& options, StreamRef stream)
{
    View image = View::input(src);
    const Size size(image.image().width, image.image().height);
    const View distances = View::output(dst, size, dstType);
    const View sites = View::output(nearest, size, CV_32S);
    // OpenCV's function works in place.
    if (image.image().data == distances.image().data && !src.isGpuMat())
        image = View::input(src.getMat().clone());

    xa_distance_outputs outputs = {};
    outputs.distance = distances.image();
    outputs.nearest = sites.image();
    xa_context* context = contextFor(image, stream);
    check(context, xa_distance(context, &image.image(), &options, &outputs));
}

xa_distance_options optionsFor(int distanceType, int maskSize, int labelType)
{
    xa_distance_options options;
    if (const char* fault = xa_read_distance_arguments(distanceType, maskSize, labelType, &options))
        CV_Error(Error::StsBadArg, fault);
    return options;
}

} // namespace

void distanceTransform(InputArray src, OutputArray dst, int distanceType, int maskSize, int dstType,
                       StreamRef stream)
{
    CV_CheckType(dstType, dstType == CV_32F || dstType == CV_8U, "dstType must be CV_32F or CV_8U");
    run(src, dst, noArray(), distanceType == XA_CV_DIST_L1 ? dstType : CV_32F,
        optionsFor(distanceType, maskSize, DIST_LABEL_CCOMP), stream);
}

void distanceTransform(InputArray src, OutputArray dst, OutputArray labels, int distanceType,
                       int maskSize, int labelType, StreamRef stream)
{
    run(src, dst, labels, CV_32F, optionsFor(distanceType, maskSize, labelType), stream);
}

void exactDistance(InputArray src, OutputArray dst, OutputArray nearest,
                   const DistanceOptions& options, StreamRef stream)
{
    xa_distance_options core = xa_distance_defaults();
    core.to = static_cast<xa_sites>(options.to);
    core.metric = static_cast<xa_metric>(options.metric);
    core.spacing_x = options.spacing.width;
    core.spacing_y = options.spacing.height;
    core.max_distance = options.maxDistance;
    core.is_signed = options.isSigned;
    core.naming = static_cast<xa_site_naming>(options.naming);
    core.method = static_cast<xa_distance_method>(options.method);
    run(src, dst, nearest, options.dstType, core, stream);
}

} // namespace xaccel
} // namespace cv
