// xaccel minmax: the least and the greatest value, and their places.
#include "command.hpp"

#include "minmax/options.h"

#include <cmath>
#include <tuple>

namespace command {
namespace {

using xaccel::Extrema;

struct MinmaxArguments {
    std::string mask;
    xaccel::MinmaxOptions options;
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

void execute(const MinmaxArguments& given, Run& run)
{
    const cv::Mat image = given.options.channel < 0 ? readValues(run.input) : readImage(run.input);
    const cv::Mat mask = readBeside(image, given.mask, readMask);
    std::vector<Extrema> channels;
    run.compute([&] { channels = xaccel::minmax(image, mask, given.options); });
    run.report.update(toJson(overall(channels), image.depth()));
    if (channels.size() > 1)
        for (const Extrema& channel : channels)
            run.report["channels"].push_back(toJson(channel, image.depth()));
}

void addOptions(Subcommand& command, xaccel::MinmaxOptions& options)
{
    XA_MINMAX_OPTIONS(XA_ADD_FLAG);
    command.drop("--channel"); // the command reads no alpha
    command.addOption({"channel", XA_EVERY_CHANNEL, XA_NUMBER(-1, 2),
                       "Search only blue (0), green (1) or red (2)"},
                      options.channel);
}

} // namespace

void addMinmax(CLI::App& app)
{
    const auto given = std::make_shared<MinmaxArguments>();
    Subcommand minmax(app, "minmax", "Find the least and the greatest value, and their places",
                      [given](Run& run) { execute(*given, run); });
    minmax.addInput("IN", "An image of any depth");
    minmax.addFile("--mask", given->mask, "A mask of the pixels that count");
    addOptions(minmax, given->options);
}

} // namespace command
