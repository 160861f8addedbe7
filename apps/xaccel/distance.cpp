// xaccel distance: exact distances, and the nearest sites.
#include "command.hpp"

#include "distance/options.h"

#include <cmath>

namespace command {
namespace {

struct DistanceArguments {
    std::string nearest;
    xaccel::DistanceOptions options;
};

// floor(255 |d| / max), over the finite distances. No site in reach is white; only sites, black.
cv::Mat distancePreview(const cv::Mat_<float>& distances)
{
    float largest = std::numeric_limits<float>::min();
    for (const float distance : distances)
        if (std::isfinite(distance))
            largest = std::max(largest, std::abs(distance));
    cv::Mat_<uchar> grey(distances.size());
    std::transform(distances.begin(), distances.end(), grey.begin(), [&](float distance) {
        return static_cast<uchar>(std::min(255 * std::abs(distance) / largest, 255.f));
    });
    return std::move(grey);
}

void execute(const DistanceArguments& given, Run& run)
{
    if (resultFormat(run.output) != Format::tiff)
        throw FileError(run.output,
                        "distances are floats, which need a .tif; --preview writes a PNG");
    const bool byValue = given.options.to == xaccel::SITES_OTHER;
    const cv::Mat image = byValue ? run.inputs.ids(run.input).bands[0] : run.inputs.mask(run.input);
    cv::Mat distances(image.size(), CV_32F);
    const cv::Mat nearest = given.nearest.empty() ? cv::Mat() : cv::Mat(image.size(), CV_32S);
    run.compute([&] {
        if (given.nearest.empty())
            xaccel::distance(run.items(image), run.items(distances), given.options);
        else
            xaccel::distanceWithNearest(run.items(image), run.items(distances), run.items(nearest),
                                        given.options);
    });
    run.saveImage(run.output, [&] { return distances; });
    run.saveLabels(given.nearest, nearest);
    run.savePreview(distances, distancePreview);
}

void addOptions(Subcommand& command, xaccel::DistanceOptions& options)
{
    XA_DISTANCE_OPTIONS(XA_ADD_FLAG);
    command.flag("--naming")->needs("--nearest");
    command.addSpacing(options.spacingX, options.spacingY, options.spacingZ);
}

} // namespace

void addDistance(CLI::App& app)
{
    const auto given = std::make_shared<DistanceArguments>();
    Subcommand distance(app, "distance", "Find each pixel's exact distance to the nearest site",
                        [given](Run& run) { execute(*given, run); });
    distance.addStack("A mask or, with --to other, an image of values");
    distance.addResult("The distances: a .tif of floats");
    distance.addOutput(
        "--nearest", given->nearest,
        "A .tif of each pixel's nearest site, by default its place in raster order or -1");
    addOptions(distance, given->options);
}

} // namespace command
