// xaccel minmax: the least and the greatest value, and their places.
#include "command.hpp"

#include <cmath>
#include <tuple>

namespace command {
namespace {

using xaccel::Extrema;

struct MinmaxArguments {
    std::string mask;
    int channel = XA_EVERY_CHANNEL;
};

// Of equal values, the one at the earlier pixel wins.
Extrema overall(const std::vector<Extrema>& parts)
{
    const auto lowest = [](const Extrema& e) {
        return std::tuple(!e.found, e.minVal, e.minZ, e.minLoc.y, e.minLoc.x);
    };
    const auto highest = [](const Extrema& e) {
        return std::tuple(!e.found, -e.maxVal, e.maxZ, e.maxLoc.y, e.maxLoc.x);
    };
    Extrema low = parts.front(), high = low;
    for (const Extrema& part : parts) {
        low = lowest(part) < lowest(low) ? part : low;
        high = highest(part) < highest(high) ? part : high;
    }
    std::tie(low.maxVal, low.maxLoc, low.maxZ) = std::tie(high.maxVal, high.maxLoc, high.maxZ);
    return low;
}

Json toJson(double found, const Raster& image)
{
    if (std::isinf(found))
        return found > 0 ? "inf" : "-inf";
    if (image.depth() > CV_32S)
        return found;
    const Exact value = image.codes.valueOf(found);
    return value < 0 ? Json(static_cast<int64_t>(value)) : Json(static_cast<uint64_t>(value));
}

Json toJson(const Extrema& extrema, const Raster& image)
{
    const auto place = [&](cv::Point at, int z) {
        const bool hasZ = image.layout.pages > 1 || image.layout.isBatch;
        return hasZ ? Json{at.x, at.y, extrema.found ? z : -1} : Json{at.x, at.y};
    };
    return {{"found", extrema.found},
            {"min", toJson(extrema.minVal, image)},
            {"max", toJson(extrema.maxVal, image)},
            {"min_loc", place(extrema.minLoc, extrema.minZ)},
            {"max_loc", place(extrema.maxLoc, extrema.maxZ)}};
}

Raster readChannels(Run& run, int channel)
{
    Raster image = run.inputs.classes(run.input);
    if (channel == XA_EVERY_CHANNEL)
        return greyIfEqual(image);
    if (static_cast<size_t>(channel) >= image.bands.size())
        throw FileError(run.input, cv::format("the channel must be from 0 to %zu, not %d",
                                              image.bands.size() - 1, channel));
    image.bands = {image.bands[channel]};
    return image;
}

void execute(const MinmaxArguments& given, Run& run)
{
    const Raster image = readChannels(run, given.channel);
    const cv::Mat mask = run.inputs.mask(given.mask);
    std::vector<std::vector<Extrema>> ofBands(image.bands.size());
    run.compute([&] {
        for (size_t band = 0; band < ofBands.size(); band++)
            ofBands[band] = xaccel::minmax(run.items(image.bands[band]), run.items(mask));
    });
    std::vector<std::vector<Extrema>> ofSlices(image.layout.isBatch ? image.layout.pages : 0);
    std::vector<Extrema> channels;
    for (std::vector<Extrema>& items : ofBands) {
        for (size_t z = 0; z < ofSlices.size(); z++) {
            items[z].minZ = items[z].maxZ = static_cast<int>(z);
            ofSlices[z].push_back(items[z]);
        }
        channels.push_back(overall(items));
    }
    run.report.update(toJson(overall(channels), image));
    if (channels.size() > 1)
        for (const Extrema& channel : channels)
            run.report["channels"].push_back(toJson(channel, image));
    for (const std::vector<Extrema>& slice : ofSlices)
        run.report["slices"].push_back(toJson(overall(slice), image));
}

} // namespace

void addMinmax(CLI::App& app)
{
    const auto given = std::make_shared<MinmaxArguments>();
    Subcommand minmax(app, "minmax", "Find the least and the greatest value, and their places",
                      [given](Run& run) { execute(*given, run); });
    minmax.addStack("An image of any depth");
    minmax.addFile("--mask", given->mask, "A mask of the pixels that count");
    minmax.addOption({"channel", XA_EVERY_CHANNEL, XA_NUMBER(-1, UINT16_MAX),
                      "Search only this band; in a colour image, 0 is blue and 2 is red"},
                     given->channel);
}

} // namespace command
