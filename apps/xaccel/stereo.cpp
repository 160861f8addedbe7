#include "command.hpp"

#include <opencv2/imgproc.hpp>

#include <map>

namespace command {
namespace {

const std::map<std::string, int> costs = {
    {"gradient", cv::xaccel::STEREO_COST_GRADIENT},
    {"absolute-difference", cv::xaccel::STEREO_COST_ABSOLUTE_DIFFERENCE}};

const std::map<std::string, int> checks = {{"fill", cv::xaccel::STEREO_CHECK_FILL},
                                           {"mark", cv::xaccel::STEREO_CHECK_MARK},
                                           {"none", cv::xaccel::STEREO_CHECK_NONE}};

struct Arguments {
    std::string left, right, confidence, cost = "gradient", check = "fill";
    cv::xaccel::StereoOptions options;
};

// Disparity × 256. As 0 means none, a disparity of 0 becomes 1.
cv::Mat forPng(const std::string& path, const cv::Mat& disparity, const cv::Mat& marked)
{
    constexpr double scale = 256;
    double least = 0, greatest = 0;
    cv::minMaxLoc(disparity, &least, &greatest, nullptr, nullptr, ~marked);
    if (least < 0 || greatest * scale > UINT16_MAX)
        throw FileError(path, cv::format("disparities from %g to %g do not fit in a .png, which "
                                         "holds 0 to 255; use .tif",
                                         least, greatest));
    cv::Mat scaled;
    disparity.convertTo(scaled, CV_16U, scale);
    scaled = cv::max(scaled, 1);
    return scaled.setTo(0, marked);
}

// From blue for the least disparity searched to red for the greatest. Marked pixels are black.
cv::Mat preview(const cv::Mat& disparity, const cv::Mat& marked,
                const cv::xaccel::StereoOptions& options)
{
    const double scale = 255.0 / options.disparities;
    cv::Mat shades, colours;
    disparity.convertTo(shades, CV_8U, scale, -scale * options.minDisparity);
    cv::applyColorMap(shades, colours, cv::COLORMAP_TURBO);
    return colours.setTo(0, marked);
}

// A grey file beside a colour one is matched in grey.
void readPair(const Arguments& arguments, cv::Mat& left, cv::Mat& right)
{
    left = readImage(arguments.left);
    right = readImage(arguments.right);
    if (right.size() != left.size() || right.depth() != left.depth())
        throw FileError(arguments.right,
                        cv::format("it is %dx%d of %s, but %s is %dx%d of %s", right.cols,
                                   right.rows, cv::depthToString(right.depth()),
                                   arguments.left.c_str(), left.cols, left.rows,
                                   cv::depthToString(left.depth())));
    if (left.depth() != CV_8U && left.depth() != CV_16U)
        throw FileError(arguments.left, "its samples must be unsigned, of 8 or 16 bits");
    cv::Mat& richer = left.channels() > right.channels() ? left : right;
    if (left.channels() != right.channels())
        cv::cvtColor(richer, richer, cv::COLOR_BGR2GRAY);
}

void match(const Arguments& arguments, Run& run)
{
    const Format format = resultFormat(run.output);
    cv::xaccel::StereoOptions options = arguments.options;
    options.cost = costs.at(arguments.cost);
    options.check = checks.at(arguments.check);
    options.dtype = CV_32F;

    cv::Mat left, right, disparity, confidence;
    readPair(arguments, left, right);
    run.compute(arguments.left, [&] {
        cv::xaccel::stereoWithConfidence(left, right, disparity, confidence, options);
    });

    const cv::Mat marked = disparity < options.minDisparity;
    run.files.addImage(run.output,
                       format == Format::png ? forPng(run.output, disparity, marked) : disparity);
    if (!arguments.confidence.empty())
        run.files.addImage(arguments.confidence, confidence);
    if (!run.preview.empty())
        run.files.addImage(run.preview, preview(disparity, marked, options));
}

} // namespace

void addStereo(CLI::App& app)
{
    const auto arguments = std::make_shared<Arguments>();
    cv::xaccel::StereoOptions& options = arguments->options;
    CLI::App& stereo =
        addOperation(app, "stereo", "Find the disparities of a rectified pair", Writes::image,
                     [arguments](Run& run) { match(*arguments, run); });
    stereo.add_option("left", arguments->left, "The left image")->required();
    stereo.add_option("right", arguments->right, "The right image")->required();
    stereo.add_option("--disparities", options.disparities, "How many disparities to search")
        ->required()
        ->check(CLI::Range(1, 1024));
    stereo.add_option("--min-disparity", options.minDisparity, "The least of them")
        ->check(CLI::Range(INT16_MIN, INT16_MAX))
        ->capture_default_str();
    stereo.add_option("--check", arguments->check, "What to do where the two views disagree")
        ->check(CLI::IsMember(checks))
        ->capture_default_str();
    stereo.add_option("--cost", arguments->cost, "How pixels are compared")
        ->check(CLI::IsMember(costs))
        ->capture_default_str();
    stereo.add_option("--levels", options.levels, "Levels of the pyramid")
        ->check(CLI::Range(1, 8))
        ->capture_default_str();
    stereo.add_option("--iterations", options.iterations, "Iterations per level")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    stereo
        .add_option("--bits", options.bits,
                    "The bits in use in 16-bit images; by default, measured")
        ->check(CLI::Range(8, 16));
    stereo.add_option("--confidence", arguments->confidence, "An 8-bit image of the confidence");
}

} // namespace command
