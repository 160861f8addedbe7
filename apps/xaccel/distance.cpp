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
    const cv::Mat image = byValue ? asIds(run.input, readValues(run.input)) : readMask(run.input);
    cv::Mat distances, nearest;
    run.compute([&] {
        if (given.nearest.empty())
            xaccel::distance(image, distances, given.options);
        else
            xaccel::distanceWithNearest(image, distances, nearest, given.options);
    });
    run.saveImage(run.output, [&] { return distances; });
    run.saveLabels(given.nearest, nearest);
    run.saveImage(run.preview, [&] { return distancePreview(distances); });
}

void addOptions(Subcommand& command, xaccel::DistanceOptions& options)
{
    XA_DISTANCE_OPTIONS(XA_ADD_FLAG);
    command.flag("--naming")->needs("--nearest");
    command.addSpacing(options.spacingX, options.spacingY);
}

} // namespace

void addDistance(CLI::App& app)
{
    const auto given = std::make_shared<DistanceArguments>();
    Subcommand distance(app, "distance", "Find each pixel's exact distance to the nearest site",
                        [given](Run& run) { execute(*given, run); });
    distance.addInput("IN", "A mask or, with --to other, an image of values");
    distance.addResult("The distances: a .tif of floats");
    distance.addOutput("--nearest", given->nearest,
                       "A .tif of each pixel's nearest site, by default as y * width + x or -1");
    addOptions(distance, given->options);
}

} // namespace command
