#include "command.hpp"

#include <cmath>

namespace command {
namespace {

namespace xaccel = cv::xaccel;

const std::map<std::string, xaccel::Sites> sites = {{"zero", xaccel::SITES_ZERO},
                                                    {"nonzero", xaccel::SITES_NONZERO}};
const std::map<std::string, xaccel::Metric> metrics = {{"euclidean", xaccel::METRIC_EUCLIDEAN},
                                                       {"l1", xaccel::METRIC_L1},
                                                       {"chessboard", xaccel::METRIC_CHESSBOARD}};
const std::map<std::string, xaccel::DistanceMethod> methods = {
    {"auto", xaccel::DISTANCE_AUTO}, {"brute_force", xaccel::DISTANCE_BRUTE_FORCE}};

struct Arguments {
    std::string input, nearest, to = "zero", metric = "euclidean", method = "auto";
    std::pair<double, double> spacing = {1, 1};
    xaccel::DistanceOptions options;
};

// floor(255 |d| / max), over the finite distances. No site in reach is white; only sites, black.
cv::Mat picture(const cv::Mat_<float>& distances)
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

void measure(const Arguments& arguments, Run& run)
{
    if (resultFormat(run.output) != Format::tiff)
        throw FileError(run.output,
                        "distances are floats, which need a .tif; --preview writes a PNG");
    xaccel::DistanceOptions options = arguments.options;
    options.to = sites.at(arguments.to);
    options.metric = metrics.at(arguments.metric);
    options.method = methods.at(arguments.method);
    std::tie(options.spacingX, options.spacingY) = arguments.spacing;

    const cv::Mat mask = readMask(arguments.input);
    cv::Mat distances, nearest;
    const bool wantsNearest = !arguments.nearest.empty();
    run.compute(arguments.input, [&] {
        xaccel::distanceWithNearest(mask, distances,
                                    wantsNearest ? cv::_OutputArray(nearest) : cv::_OutputArray(),
                                    options);
    });
    run.files.addImage(run.output, distances);
    if (wantsNearest)
        run.files.addLabels(arguments.nearest, nearest);
    if (!run.preview.empty())
        run.files.addImage(run.preview, picture(distances));
}

} // namespace

void addDistance(CLI::App& app)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& distance =
        addOperation(app, "distance", "Exact distance from each pixel to the nearest site",
                     Writes::image, [arguments](Run& run) { measure(*arguments, run); });
    const auto addChoice = [&](const char* name, std::string& value, const auto& choices,
                               const char* description) {
        distance.add_option(name, value, description)
            ->check(CLI::IsMember(choices))
            ->capture_default_str();
    };
    distance.add_option("IN", arguments->input, "A mask")->required();
    addChoice("--to", arguments->to, sites, "Which pixels are the sites");
    addChoice("--metric", arguments->metric, metrics, "How distance is measured");
    addChoice("--method", arguments->method, methods, "The algorithm");
    distance.add_option(
        "--nearest", arguments->nearest,
        "Also write each pixel's nearest site, as y * width + x or -1, to this .tif");
    distance.add_flag("--signed", arguments->options.isSigned,
                      "Give sites minus their distance to the nearest other pixel");
    distance.add_option("--spacing", arguments->spacing, "The width and height of a pixel")
        ->delimiter(',')
        ->type_name("X,Y")
        ->check(CLI::PositiveNumber);
    distance
        .add_option("--max-distance", arguments->options.maxDistance,
                    "Ignore sites farther than this")
        ->check(CLI::NonNegativeNumber);
}

} // namespace command
