#include "command.hpp"

#include <cmath>
#include <tuple>

namespace command {
namespace {

using cv::xaccel::Extrema;
using Json = nlohmann::ordered_json;

struct Options {
    std::string input, mask;
    cv::xaccel::MinmaxOptions search;
};

// The extremes over all channels. Of equal values, the one at the earlier pixel wins.
Extrema overall(const std::vector<Extrema>& channels)
{
    const auto order = [](double value, cv::Point at) { return std::tuple(value, at.y, at.x); };
    Extrema all = channels.front();
    for (const Extrema& one : channels) {
        if (!all.found)
            all = one;
        if (one.found && order(one.minVal, one.minLoc) < order(all.minVal, all.minLoc))
            std::tie(all.minVal, all.minLoc) = std::tie(one.minVal, one.minLoc);
        if (one.found && order(-one.maxVal, one.maxLoc) < order(-all.maxVal, all.maxLoc))
            std::tie(all.maxVal, all.maxLoc) = std::tie(one.maxVal, one.maxLoc);
    }
    return all;
}

Json toJson(double value, int depth)
{
    if (std::isinf(value))
        return value > 0 ? "inf" : "-inf";
    return depth <= CV_32S ? Json(static_cast<int>(value)) : Json(value);
}

Json toJson(const Extrema& extrema, int depth)
{
    return {{"found", extrema.found},
            {"min", toJson(extrema.minVal, depth)},
            {"max", toJson(extrema.maxVal, depth)},
            {"min_loc", {extrema.minLoc.x, extrema.minLoc.y}},
            {"max_loc", {extrema.maxLoc.x, extrema.maxLoc.y}}};
}

void search(const Options& options, Run& run)
{
    const cv::Mat image =
        options.search.channel < 0 ? readValues(options.input) : readImage(options.input);
    const cv::Mat mask = options.mask.empty() ? cv::Mat() : readMask(options.mask);
    if (!mask.empty() && mask.size() != image.size())
        throw FileError(options.mask, cv::format("the mask must be %dx%d like the image, not %dx%d",
                                                 image.cols, image.rows, mask.cols, mask.rows));
    std::vector<Extrema> channels;
    run.compute(options.input, [&] { channels = cv::xaccel::minmax(image, mask, options.search); });
    run.report = toJson(overall(channels), image.depth());
    if (channels.size() > 1)
        for (const Extrema& channel : channels)
            run.report["channels"].push_back(toJson(channel, image.depth()));
}

} // namespace

void addMinMax(CLI::App& app)
{
    const auto options = std::make_shared<Options>();
    CLI::App& minmax =
        addOperation(app, "minmax", "Find the least and the greatest value, and their places",
                     Writes::nothing, [options](Run& run) { search(*options, run); });
    minmax.add_option("input", options->input, "An image of any depth")->required();
    minmax.add_option("--mask", options->mask, "An image that is not zero where pixels count");
    minmax
        .add_option("--channel", options->search.channel,
                    "Search only blue (0), green (1) or red (2)")
        ->check(CLI::Range(0, 2));
}

} // namespace command
